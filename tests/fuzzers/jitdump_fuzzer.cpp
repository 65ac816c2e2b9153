#include "tick_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace deoptcheck::profile::code;
  check_code_log([&] { return read_jitdump(InputFile("input", {data, size})); });
  return 0;
}
