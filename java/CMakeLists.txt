find_jar(ASM_JAR asm-all asm-debug-all)
find_jar(JASMIN_JAR jasmin-sable)
find_jar(CUP_JAR java-cup-runtime cup)
set(libraries)
foreach(name ASM JASMIN CUP)
  if(NOT ${name}_JAR)
    message(FATAL_ERROR "No jar for ${name}: install it, or set -D${name}_JAR=FILE")
  endif()
  string(TOLOWER ${name}.jar copy)
  configure_file(${${name}_JAR} ${DEOPTCHECK_SHARE_DIR}/${copy} COPYONLY)
  list(APPEND libraries ${DEOPTCHECK_SHARE_DIR}/${copy})
endforeach()

# Goes on the boot class path of the VM under test.
deoptcheck_jar(runtime_jar OUTPUT ${DEOPTCHECK_SHARE_DIR}/deoptcheck.jar
               SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/runtime)
# Compiles and instruments cases, on the trusted JDK.
deoptcheck_jar(builder_jar OUTPUT ${DEOPTCHECK_SHARE_DIR}/builder.jar
               SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/builder CLASSPATH ${libraries})

install(FILES ${DEOPTCHECK_SHARE_DIR}/deoptcheck.jar ${DEOPTCHECK_SHARE_DIR}/builder.jar
        ${libraries} DESTINATION share/deoptcheck)
