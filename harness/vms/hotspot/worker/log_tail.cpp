#include "harness/vms/hotspot/worker/log_tail.h"

#include <fcntl.h>

#include "harness/worker/vm/java.h"
#include "support/error.h"

namespace deoptcheck {

LogTail::LogTail(const fs::path& file, bool is_kept)
    : file_(::open(file.c_str(), O_RDWR | O_CLOEXEC)), is_kept_(is_kept), chunk_(65536) {
  if (!file_) throw VmError(fmt::format("{}: {}", file.string(), describe_errno(errno)));
}

void LogTail::read_new(const std::function<void(std::string_view)>& take) {
  ssize_t count = 0;
  do {
    count = ::pread(file_.get(), chunk_.data(), chunk_.size(), offset_);
    if (count <= 0) break;
    offset_ += count;
    take({chunk_.data(), static_cast<size_t>(count)});
  } while (count == static_cast<ssize_t>(chunk_.size()));

  if (!is_kept_ && offset_ - released_ > static_cast<off_t>(4 * kMiB)) {
    ::fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, offset_);
    released_ = offset_;
  }
}

}  // namespace deoptcheck
