#include "profile_file_checks.h"

// The readers of every version of the method trace.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  deoptcheck::profile::check_profile_file({data, size});
  return 0;
}
