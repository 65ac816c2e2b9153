cmake_minimum_required(VERSION 3.22)
project(runtime_tests LANGUAGES CXX)

find_package(deoptcheck 0.1 REQUIRED)
find_package(GTest REQUIRED)
find_package(Java REQUIRED COMPONENTS Development)
include(GoogleTest)
include(UseJava)
enable_testing()

# Each run of each case below cases/ is a test.
add_executable(case_tests case_tests.cpp)
target_link_libraries(case_tests PRIVATE deoptcheck::embed GTest::gtest)
target_compile_definitions(case_tests PRIVATE CASES="${PROJECT_SOURCE_DIR}/cases")
gtest_discover_tests(case_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)

# Tests written by hand, with a VM in their own process.
set(CMAKE_JAVA_COMPILE_FLAGS --release 8)
add_jar(bodies java/Account.java INCLUDE_JARS ${deoptcheck_RUNTIME_JAR})
get_target_property(bodies_jar bodies JAR_FILE)
add_executable(tracing_tests tracing_tests.cpp)
target_link_libraries(tracing_tests PRIVATE deoptcheck::embed GTest::gtest_main)
target_compile_definitions(tracing_tests PRIVATE BODIES_JAR="${bodies_jar}")
add_dependencies(tracing_tests bodies)
gtest_discover_tests(tracing_tests DISCOVERY_MODE PRE_TEST)
