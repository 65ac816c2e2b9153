#include "profile_file_checks.h"

// The reader of hprof text, which the first line sends every input to.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  deoptcheck::profile::check_profile_file("TRACE 0:\n" + std::string(data, size));
  return 0;
}
