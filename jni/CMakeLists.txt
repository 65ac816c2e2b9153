file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(deoptcheck_shim SHARED ${sources})
deoptcheck_export_headers(deoptcheck_shim ${CMAKE_CURRENT_SOURCE_DIR})
deoptcheck_private_cxx_runtime(deoptcheck_shim)
target_link_libraries(deoptcheck_shim PUBLIC jdk_headers deoptcheck_profile)
target_link_options(deoptcheck_shim PRIVATE LINKER:--as-needed LINKER:--no-undefined)
set_target_properties(deoptcheck_shim PROPERTIES OUTPUT_NAME deoptcheck
                      LIBRARY_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR})
install(TARGETS deoptcheck_shim DESTINATION lib/deoptcheck)
