add_executable(without-vsock fixtures/adb/without_vsock.cpp)
add_dependencies(adb_tests without-vsock)
target_compile_definitions(adb_tests PRIVATE WITHOUT_VSOCK="$<TARGET_FILE:without-vsock>")
