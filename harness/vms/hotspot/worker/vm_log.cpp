#include "harness/vms/hotspot/worker/vm_log.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cstdio>

namespace deoptcheck {

VmLog::VmLog(fs::path file, fs::path users_copy)
    : path_(std::move(file)),
      users_copy_(std::move(users_copy)),
      tail_(path_, !users_copy_.empty()) {}

std::vector<DeoptRecord> VmLog::take_records() {
  const std::lock_guard lock(mutex_);
  std::vector<DeoptRecord> records;
  // The VM writes through this process's C library, and does not flush.
  std::fflush(nullptr);
  tail_.read_new([&](std::string_view piece) {
    std::ranges::move(parser_.feed(piece), std::back_inserter(records));
  });
  return records;
}

std::vector<std::pair<std::string, Tier>> VmLog::take_new_code() {
  const std::lock_guard lock(mutex_);
  return parser_.take_new_code();
}

void VmLog::deliver() const {
  std::fflush(nullptr);
  if (users_copy_.empty() || users_copy_ == path_) return;
  const Fd from(::open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  const Fd to(::open(users_copy_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  // Several workers may share the name.
  ::flock(to.get(), LOCK_EX);
  for (std::string bytes; read_some(from.get(), bytes) && write_all(to.get(), bytes);)
    bytes.clear();
}

}  // namespace deoptcheck
