deoptcheck_folder_library()
target_link_libraries(deoptcheck_runner PUBLIC deoptcheck_profile CLI11::CLI11
                      nlohmann_json::nlohmann_json)
target_link_libraries(deoptcheck_runner PUBLIC deoptcheck_lowlevel)

add_executable(deoptcheck main.cpp)
target_link_libraries(deoptcheck PRIVATE deoptcheck_runner)
target_compile_definitions(deoptcheck PRIVATE DEOPTCHECK_VERSION="${PROJECT_VERSION}")
set_target_properties(deoptcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DEOPTCHECK_BIN_DIR})
install(TARGETS deoptcheck DESTINATION bin)
