# Finds the JDK that builds the Java side. It is also the default trusted JDK at run time.
find_package(Java 11 REQUIRED COMPONENTS Development)
include(UseJava)
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(GET javac PARENT_PATH jdk_bin)
cmake_path(GET jdk_bin PARENT_PATH DEOPTCHECK_BUILD_JDK)

# FindJNI would also demand AWT, which a headless JDK lacks.
find_path(JNI_HEADER_DIR jvmti.h HINTS ${DEOPTCHECK_BUILD_JDK}/include REQUIRED
          NO_CMAKE_FIND_ROOT_PATH)
add_library(jdk_headers INTERFACE)
target_include_directories(jdk_headers SYSTEM INTERFACE ${JNI_HEADER_DIR} ${JNI_HEADER_DIR}/linux)

# deoptcheck_jar(TARGET OUTPUT file SOURCE_DIR dir [CLASSPATH jars...] [MANIFEST file])
# Java 8 class files, so that one build drives every supported VM. Stored, so that they load fast.
function(deoptcheck_jar target)
  cmake_parse_arguments(jar "" "OUTPUT;SOURCE_DIR;MANIFEST" "CLASSPATH" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${jar_SOURCE_DIR}/*.java)
  set(classes ${CMAKE_CURRENT_BINARY_DIR}/${target}.classes)
  list(JOIN jar_CLASSPATH ":" classpath)
  set(jar_flags c0f)
  if(jar_MANIFEST)
    set(jar_flags c0fm)
  endif()
  add_custom_command(
    OUTPUT ${jar_OUTPUT}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 8 -encoding UTF-8 -Xlint:all,-options,-path -Werror
            -cp "${classes}:${classpath}" -d ${classes} ${sources}
    COMMAND ${Java_JAR_EXECUTABLE} ${jar_flags} ${jar_OUTPUT} ${jar_MANIFEST} -C ${classes} .
    DEPENDS ${sources} ${jar_CLASSPATH} ${jar_MANIFEST}
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${jar_OUTPUT})
endfunction()
