#pragma once

#include <mutex>

#include "harness/vms/hotspot/worker/log_parser.h"
#include "harness/vms/hotspot/worker/log_tail.h"

namespace deoptcheck {

// Follows the log file of the HotSpot in this process.
class VmLog {
 public:
  // If the user asked for the log, it is kept whole and later appended to `users_copy`, which may
  // be the file itself.
  VmLog(fs::path file, fs::path users_copy);

  std::vector<DeoptRecord> take_records();
  // As far as take_records() has read.
  std::vector<std::pair<std::string, Tier>> take_new_code();
  void deliver() const;

 private:
  std::mutex mutex_;
  fs::path path_;
  fs::path users_copy_;
  LogTail tail_;
  LogParser parser_;
};

}  // namespace deoptcheck
