#include "harness/vms/hotspot/worker/vm_log.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdio>

#include "harness/worker/vm/java.h"
#include "support/error.h"

namespace deoptcheck {

VmLog::VmLog(fs::path file, fs::path users_copy)
    : path_(std::move(file)),
      users_copy_(std::move(users_copy)),
      file_(::open(path_.c_str(), O_RDWR | O_CLOEXEC)),
      chunk_(65536) {
  if (!file_) throw VmError(fmt::format("{}: {}", path_.string(), describe_errno(errno)));
}

std::vector<DeoptRecord> VmLog::take_records() {
  const std::lock_guard lock(mutex_);
  std::vector<DeoptRecord> records;
  // The VM writes through this process's C library, and does not flush.
  std::fflush(nullptr);
  ssize_t count = 0;
  do {
    count = ::pread(file_.get(), chunk_.data(), chunk_.size(), offset_);
    if (count <= 0) break;
    offset_ += count;
    for (DeoptRecord& record : parser_.feed({chunk_.data(), static_cast<size_t>(count)})) {
      records.push_back(std::move(record));
    }
  } while (count == static_cast<ssize_t>(chunk_.size()));

  // A long gate logs gigabytes, so what has been read gives its disk space back.
  if (users_copy_.empty() && offset_ - released_ > static_cast<off_t>(4 * kMiB)) {
    ::fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, offset_);
    released_ = offset_;
  }
  return records;
}

void VmLog::deliver() const {
  std::fflush(nullptr);
  if (users_copy_.empty()) return;
  const Fd from(::open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  const Fd to(::open(users_copy_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  // Several workers may share the name.
  ::flock(to.get(), LOCK_EX);
  for (std::string bytes; read_some(from.get(), bytes) && write_all(to.get(), bytes);)
    bytes.clear();
}

void unlink_compiler_logs() {
  const std::string ending = fmt::format("_pid{}.log", ::getpid());
  std::error_code ignored;
  for (const fs::directory_entry& descriptor : fs::directory_iterator("/proc/self/fd", ignored)) {
    const fs::path file = fs::read_symlink(descriptor, ignored);
    const std::string name = file.filename().string();
    if (name.starts_with("hs_c") && name.ends_with(ending)) fs::remove(file, ignored);
  }
}

}  // namespace deoptcheck
