foreach(reader jitdump perf_data perf_map symbols v8_log)
  target_link_libraries(${reader}_fuzzer PRIVATE deoptcheck_lowlevel)
endforeach()
