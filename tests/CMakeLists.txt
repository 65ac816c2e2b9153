find_package(GTest REQUIRED)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

add_library(deoptcheck_testing STATIC testing/testing.cpp)
target_include_directories(deoptcheck_testing PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(deoptcheck_testing PUBLIC deoptcheck_support GTest::gmock GTest::gtest_main
                      nlohmann_json::nlohmann_json)
target_compile_definitions(deoptcheck_testing PRIVATE
  DEOPTCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DEOPTCHECK_BUILD_DIR="${PROJECT_BINARY_DIR}"
  DEOPTCHECK_BUILD_JDK="${DEOPTCHECK_BUILD_JDK}")
# Test code gains nothing from the optimizer, which would double its build time.
target_compile_options(deoptcheck_testing PUBLIC -O0)

# deoptcheck_tests(FOLDER LIBRARIES...): one program from every *_test.cpp below tests/FOLDER.
function(deoptcheck_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  string(REPLACE "/" "_" name ${folder}_tests)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE deoptcheck_testing ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

deoptcheck_tests(support)
deoptcheck_tests(docs)
deoptcheck_tests(results deoptcheck_results)
deoptcheck_tests(harness deoptcheck_host deoptcheck_worker)
deoptcheck_tests(gate deoptcheck_host)
deoptcheck_tests(art deoptcheck_worker)
deoptcheck_tests(run_test deoptcheck_runner)
deoptcheck_tests(adb)
include(adb/Fixture.cmake)
deoptcheck_tests(profile deoptcheck_profile)
target_sources(profile_tests PRIVATE profile/trace/sample_trace.cpp)

deoptcheck_tests(fuzz deoptcheck_fuzz)
add_subdirectory(fuzzers)
deoptcheck_tests(prof deoptcheck_runner zstd)
include(prof/Fuzzers.cmake)
include(jni/Programs.cmake)
deoptcheck_tests(reports deoptcheck_runner)
include(embed/Embed.cmake)
