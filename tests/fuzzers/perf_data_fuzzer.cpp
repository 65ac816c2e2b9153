#include "tick_checks.h"

// Recordings by perf and simpleperf: files and pipes, compressed or not.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace deoptcheck::profile::code;
  try {
    check_ticks(InputFile("input", {data, size}), AttributionOptions{});
  } catch (const deoptcheck::InputError&) {
    return 0;
  }
  return 0;
}
