deoptcheck_folder_library()
target_link_libraries(deoptcheck_results PUBLIC deoptcheck_support
                      PRIVATE nlohmann_json::nlohmann_json)
