add_executable(trace-show-input EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/trace-show-input.cpp)
target_link_libraries(trace-show-input PRIVATE deoptcheck_profile)
