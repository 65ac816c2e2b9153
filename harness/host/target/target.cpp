#include "harness/host/target/target.h"

#include "harness/model/worker_files.h"

namespace deoptcheck {

std::vector<std::string> worker_environment(const Launch& launch) {
  std::vector<std::string> entries = {"LC_ALL=C.UTF-8"};
  if (!is_art_library(launch.vm_library)) return entries;
  // By its bare name, since LD_PRELOAD cannot hold a path with a blank in it.
  entries.push_back("LD_LIBRARY_PATH=" + fs::path(launch.vm_library).parent_path().string());
  entries.emplace_back("LD_PRELOAD=libsigchain.so");
  return entries;
}

}  // namespace deoptcheck
