# The host prepares runs, and the worker makes them in a process with a VM. They share model/ alone,
# and each family of VMs has a half in each.
deoptcheck_library(model model vms/*/common)
target_link_libraries(deoptcheck_model PUBLIC deoptcheck_results
                      PRIVATE nlohmann_json::nlohmann_json)

deoptcheck_library(judge judge)
target_link_libraries(deoptcheck_judge PUBLIC deoptcheck_model)

deoptcheck_library(host host vms/*/host)
target_sources(deoptcheck_host PRIVATE vms/host_families.cpp)
target_link_libraries(deoptcheck_host PUBLIC deoptcheck_judge PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(deoptcheck_host PRIVATE DEOPTCHECK_BUILD_JDK="${DEOPTCHECK_BUILD_JDK}"
                           DEOPTCHECK_BUILDER_JARS="${DEOPTCHECK_BUILDER_JARS}")

configure_file(host/target/device.sh ${DEOPTCHECK_SHARE_DIR}/device.sh COPYONLY)
install(FILES host/target/device.sh DESTINATION share/deoptcheck)
file(GLOB art_test_scripts CONFIGURE_DEPENDS host/art_tests/python/*.py)
foreach(script ${art_test_scripts})
  get_filename_component(name ${script} NAME)
  configure_file(${script} ${DEOPTCHECK_SHARE_DIR}/art-tests/${name} COPYONLY)
endforeach()
install(DIRECTORY ${DEOPTCHECK_SHARE_DIR}/art-tests DESTINATION share/deoptcheck
        USE_SOURCE_PERMISSIONS)

deoptcheck_library(worker worker vms/*/worker)
target_sources(deoptcheck_worker PRIVATE vms/worker_families.cpp)
target_link_libraries(deoptcheck_worker PUBLIC deoptcheck_model deoptcheck_shim ${CMAKE_DL_LIBS})

add_executable(deoptcheck-worker worker/serve/main.cpp)
target_link_libraries(deoptcheck-worker PRIVATE deoptcheck_worker)
target_link_options(deoptcheck-worker PRIVATE LINKER:--as-needed)
deoptcheck_private_cxx_runtime(deoptcheck-worker)
set_target_properties(deoptcheck-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")

# The same for dalvikvm, where libart cannot be loaded.
add_library(deoptcheck-worker-jni MODULE worker/serve/jni/main.cpp)
target_link_libraries(deoptcheck-worker-jni PRIVATE deoptcheck_worker)
target_link_options(deoptcheck-worker-jni PRIVATE LINKER:--as-needed LINKER:--no-undefined)
deoptcheck_private_cxx_runtime(deoptcheck-worker-jni)
set_target_properties(deoptcheck-worker-jni PROPERTIES OUTPUT_NAME deoptcheck-worker
                      LIBRARY_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
add_dependencies(deoptcheck-worker deoptcheck-worker-jni)
install(TARGETS deoptcheck-worker deoptcheck-worker-jni DESTINATION lib/deoptcheck)

# What the VMs of a stressed command load, and what brings them to.
add_library(deoptcheck-stress MODULE worker/serve/stress/main.cpp)
target_link_libraries(deoptcheck-stress PRIVATE deoptcheck_worker)
deoptcheck_private_cxx_runtime(deoptcheck-stress)
add_library(deoptcheck-preload MODULE preload/preload.cpp)
target_include_directories(deoptcheck-preload PRIVATE ${PROJECT_SOURCE_DIR})
# It needs its tail calls, and no sanitizer's library is in the programs that load it.
target_compile_options(deoptcheck-preload PRIVATE -O2 -fno-exceptions -fno-sanitize=all)
target_link_options(deoptcheck-preload PRIVATE -fno-sanitize=all)
target_link_libraries(deoptcheck-preload PRIVATE ${CMAKE_DL_LIBS})
foreach(target deoptcheck-stress deoptcheck-preload)
  target_link_options(${target} PRIVATE LINKER:--as-needed LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR}
                        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
  add_dependencies(deoptcheck-worker ${target})
  install(TARGETS ${target} DESTINATION lib/deoptcheck)
endforeach()

# The natives of ART's tests. A test loads one name or the other.
file(GLOB test_library_sources CONFIGURE_DEPENDS test_library/*.cpp)
add_library(arttest MODULE ${test_library_sources})
deoptcheck_export_headers(arttest ${CMAKE_CURRENT_SOURCE_DIR}/test_library)
target_link_libraries(arttest PRIVATE deoptcheck_worker)
target_link_options(arttest PRIVATE LINKER:--as-needed LINKER:--no-undefined)
deoptcheck_private_cxx_runtime(arttest)
set_target_properties(arttest PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
file(MAKE_DIRECTORY ${DEOPTCHECK_LIB_DIR})
file(CREATE_LINK libarttest.so ${DEOPTCHECK_LIB_DIR}/libarttestd.so SYMBOLIC)
add_dependencies(deoptcheck-worker arttest)
install(TARGETS arttest DESTINATION lib/deoptcheck)
install(FILES ${DEOPTCHECK_LIB_DIR}/libarttestd.so DESTINATION lib/deoptcheck)

deoptcheck_build_quickly(deoptcheck_model deoptcheck_judge deoptcheck_host deoptcheck_worker
                         deoptcheck-worker deoptcheck-worker-jni deoptcheck-stress arttest)

add_subdirectory(embed)
