#include "harness/host/target/target.h"

namespace deoptcheck {

std::vector<std::string> worker_environment(const Launch& launch) {
  std::vector<std::string> entries = family_of(launch.vm_library).environment(launch.vm_library);
  entries.emplace_back("LC_ALL=C.UTF-8");
  return entries;
}

}  // namespace deoptcheck
