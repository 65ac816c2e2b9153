#pragma once

#include <mutex>

#include "harness/vms/hotspot/worker/log_parser.h"
#include "support/files.h"

namespace deoptcheck {

// Follows the log file of the HotSpot in this process.
class VmLog {
 public:
  // If the user asked for the log, it is kept whole and later appended to `users_copy`.
  VmLog(fs::path file, fs::path users_copy);

  std::vector<DeoptRecord> take_records();
  void deliver() const;

 private:
  std::mutex mutex_;
  fs::path path_;
  fs::path users_copy_;
  Fd file_;
  LogParser parser_;
  std::vector<char> chunk_;
  off_t offset_ = 0;
  off_t released_ = 0;
};

// Compiler threads keep logs in /tmp, which HotSpot removes only when it exits in good order.
void unlink_compiler_logs();

}  // namespace deoptcheck
