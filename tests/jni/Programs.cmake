# What the agent's tests load into a VM.
deoptcheck_jar(jni_programs OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/jni-programs.jar
               SOURCE_DIR ${CMAKE_CURRENT_LIST_DIR}/programs
               CLASSPATH ${DEOPTCHECK_SHARE_DIR}/deoptcheck.jar)
add_dependencies(jni_programs runtime_jar)
add_library(attached_agent MODULE ${CMAKE_CURRENT_LIST_DIR}/attached_agent.cpp)
target_link_libraries(attached_agent PRIVATE jdk_headers)

deoptcheck_tests(jni deoptcheck_profile)
target_include_directories(jni_tests PRIVATE ${PROJECT_BINARY_DIR}/include/deoptcheck_shim)
add_dependencies(jni_tests jni_programs attached_agent)
target_compile_definitions(jni_tests PRIVATE
  JNI_PROGRAMS_JAR="${CMAKE_CURRENT_BINARY_DIR}/jni-programs.jar"
  ATTACHED_AGENT="$<TARGET_FILE:attached_agent>")
