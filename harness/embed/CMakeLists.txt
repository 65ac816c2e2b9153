# One shared library, so that a user needs none of the libraries that deoptcheck is built with.
add_library(deoptcheck_embed SHARED gate.cpp in_process_vm.cpp)
add_library(deoptcheck::embed ALIAS deoptcheck_embed)
target_include_directories(deoptcheck_embed PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(deoptcheck_embed INTERFACE cxx_std_17)
target_link_libraries(deoptcheck_embed PRIVATE deoptcheck_host deoptcheck_worker)
target_link_options(deoptcheck_embed PRIVATE LINKER:--as-needed
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(deoptcheck_embed PROPERTIES
  OUTPUT_NAME deoptcheck-embed EXPORT_NAME embed
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${DEOPTCHECK_LIB_DIR} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
add_dependencies(deoptcheck_embed deoptcheck-worker runtime_jar builder_jar)

install(TARGETS deoptcheck_embed EXPORT deoptcheck DESTINATION lib/deoptcheck)
install(DIRECTORY include/ DESTINATION include)
