deoptcheck_tests(embed deoptcheck_embed)

# A sanitized library cannot be loaded by the example's plain programs.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME Packages.RunTheGateAndServeTheExampleProject
           COMMAND ${CMAKE_CURRENT_LIST_DIR}/packages-work ${PROJECT_BINARY_DIR} ${DEOPTCHECK_BUILD_JDK})
endif()

# It removes the library for a moment, and so runs alone.
add_test(NAME Install.BuildsWhatTheGateDoesNotNeed
         COMMAND ${CMAKE_CURRENT_LIST_DIR}/install-works ${PROJECT_BINARY_DIR})
set_tests_properties(Install.BuildsWhatTheGateDoesNotNeed PROPERTIES RUN_SERIAL ON)
