# Two halves: one prepares and judges runs, and one makes them, in a process with a VM.
set(in_vm_folders "vm|hotspot|art|drive|triggers|worker")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(embed|test_library)/|/main\\.cpp$")
set(in_vm_sources ${sources})
list(FILTER sources EXCLUDE REGEX "^(${in_vm_folders})/")
list(FILTER in_vm_sources INCLUDE REGEX "^(${in_vm_folders})/")

add_library(deoptcheck_harness STATIC ${sources})
deoptcheck_export_headers(deoptcheck_harness PUBLIC)
target_link_libraries(deoptcheck_harness PUBLIC deoptcheck_results
                      PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(deoptcheck_harness PRIVATE
                           DEOPTCHECK_BUILD_JDK="${DEOPTCHECK_BUILD_JDK}")

configure_file(target/device.sh ${DEOPTCHECK_SHARE_DIR}/device.sh COPYONLY)
install(FILES target/device.sh DESTINATION share/deoptcheck)

add_library(deoptcheck_in_vm STATIC ${in_vm_sources})
target_link_libraries(deoptcheck_in_vm PUBLIC deoptcheck_harness deoptcheck_shim
                      ${CMAKE_DL_LIBS})

add_executable(deoptcheck-worker worker/main.cpp)
target_link_libraries(deoptcheck-worker PRIVATE deoptcheck_in_vm)
target_link_options(deoptcheck-worker PRIVATE LINKER:--as-needed)
deoptcheck_private_cxx_runtime(deoptcheck-worker)
set_target_properties(deoptcheck-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")

# The same for dalvikvm, where libart cannot be loaded.
add_library(deoptcheck-worker-jni MODULE worker/jni/main.cpp)
target_link_libraries(deoptcheck-worker-jni PRIVATE deoptcheck_in_vm)
target_link_options(deoptcheck-worker-jni PRIVATE LINKER:--as-needed LINKER:--no-undefined)
deoptcheck_private_cxx_runtime(deoptcheck-worker-jni)
set_target_properties(deoptcheck-worker-jni PROPERTIES OUTPUT_NAME deoptcheck-worker
                      LIBRARY_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
add_dependencies(deoptcheck-worker deoptcheck-worker-jni)
install(TARGETS deoptcheck-worker deoptcheck-worker-jni DESTINATION lib/deoptcheck)

# The natives of ART's tests. A test loads one name or the other.
file(GLOB test_library_sources CONFIGURE_DEPENDS test_library/*.cpp)
add_library(arttest MODULE ${test_library_sources})
target_link_libraries(arttest PRIVATE deoptcheck_in_vm)
target_link_options(arttest PRIVATE LINKER:--as-needed LINKER:--no-undefined)
deoptcheck_private_cxx_runtime(arttest)
set_target_properties(arttest PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
file(MAKE_DIRECTORY ${DEOPTCHECK_LIB_DIR})
file(CREATE_LINK libarttest.so ${DEOPTCHECK_LIB_DIR}/libarttestd.so SYMBOLIC)
add_dependencies(deoptcheck-worker arttest)
install(TARGETS arttest DESTINATION lib/deoptcheck)
install(FILES ${DEOPTCHECK_LIB_DIR}/libarttestd.so DESTINATION lib/deoptcheck)

add_subdirectory(embed)
