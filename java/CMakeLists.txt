# Debian's manifests name the system's jars, which java would then load in place of our copies.
function(copy_without_manifest jar copy)
  get_filename_component(name ${copy} NAME)
  set(unpacked ${CMAKE_CURRENT_BINARY_DIR}/${name}.files)
  add_custom_command(
    OUTPUT ${copy}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${unpacked}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${unpacked}
    COMMAND ${CMAKE_COMMAND} -E chdir ${unpacked} ${CMAKE_COMMAND} -E tar xf ${jar}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${unpacked}/META-INF/MANIFEST.MF
    COMMAND ${Java_JAR_EXECUTABLE} cfM ${copy} -C ${unpacked} .
    DEPENDS ${jar}
    VERBATIM)
endfunction()

find_jar(ASM_JAR asm-all asm-debug-all)
find_jar(JASMIN_JAR jasmin-sable)
find_jar(CUP_JAR java-cup-runtime cup)
find_jar(GSON_JAR gson)
find_jar(ANTLR_JAR antlr3-runtime)
find_jar(GUAVA_JAR guava)
find_jar(DEXLIB_JAR dexlib2)
find_jar(SMALI_JAR smali)
set(libraries)
set(class_path builder.jar)
foreach(name ASM GSON JASMIN CUP ANTLR GUAVA DEXLIB SMALI)
  if(NOT ${name}_JAR)
    message(FATAL_ERROR "No jar for ${name}: install it, or set -D${name}_JAR=FILE")
  endif()
  string(TOLOWER ${name}.jar copy)
  if(name MATCHES "DEXLIB|SMALI")
    copy_without_manifest(${${name}_JAR} ${DEOPTCHECK_SHARE_DIR}/${copy})
  else()
    configure_file(${${name}_JAR} ${DEOPTCHECK_SHARE_DIR}/${copy} COPYONLY)
  endif()
  list(APPEND libraries ${DEOPTCHECK_SHARE_DIR}/${copy})
  string(APPEND class_path :${copy})
endforeach()
set(DEOPTCHECK_BUILDER_JARS ${class_path} PARENT_SCOPE)

# Goes on the boot class path of the VM under test.
deoptcheck_jar(runtime_jar OUTPUT ${DEOPTCHECK_SHARE_DIR}/deoptcheck.jar
               SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/runtime)
# Starts a jtreg test's main.
deoptcheck_jar(jtreg_jar OUTPUT ${DEOPTCHECK_SHARE_DIR}/jtreg-runtime.jar
               SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/jtreg-runtime)
# A stressed VM is given these class by class, since its class paths are to stay its own.
file(GLOB_RECURSE stress_sources CONFIGURE_DEPENDS stress/*.java runtime/deoptcheck/Java/*.java)
list(APPEND stress_sources ${CMAKE_CURRENT_SOURCE_DIR}/runtime/deoptcheck/driver/WhiteBoxNatives.java)
set(stress_classes ${DEOPTCHECK_SHARE_DIR}/stress)
add_custom_command(
  OUTPUT ${stress_classes}/java/lang/DeoptcheckHooks.class
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 8 -Xlint:all,-options -Werror -d ${stress_classes}
          ${stress_sources}
  DEPENDS ${stress_sources}
  VERBATIM)
add_custom_target(stress_classes ALL DEPENDS ${stress_classes}/java/lang/DeoptcheckHooks.class)
install(DIRECTORY ${stress_classes} DESTINATION share/deoptcheck)
# Compiles and instruments cases, on the trusted JDK.
deoptcheck_jar(builder_jar OUTPUT ${DEOPTCHECK_SHARE_DIR}/builder.jar
               SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/builder CLASSPATH ${libraries})

install(FILES ${DEOPTCHECK_SHARE_DIR}/deoptcheck.jar ${DEOPTCHECK_SHARE_DIR}/builder.jar
        ${DEOPTCHECK_SHARE_DIR}/jtreg-runtime.jar ${libraries} DESTINATION share/deoptcheck)
