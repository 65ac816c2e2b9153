add_library(trace-record-empty-agent MODULE EXCLUDE_FROM_ALL
            ${CMAKE_CURRENT_LIST_DIR}/trace-record-empty-agent.cpp)
target_link_libraries(trace-record-empty-agent PRIVATE jdk_headers)
