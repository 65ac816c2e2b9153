#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "harness/vms/hotspot/worker/compile_log_parser.h"
#include "harness/vms/hotspot/worker/log_tail.h"

namespace deoptcheck {

// Follows the logs of the compiler threads of the HotSpot in this process.
class CompilerLogs {
 public:
  using Report = std::shared_ptr<const CompileReport>;

  // They are kept if the user asked for a log, into which the VM copies them as it exits.
  explicit CompilerLogs(bool are_kept) : are_kept_(are_kept) {}

  // Looks for the logs of new threads. They are in /tmp, and HotSpot removes them only when it
  // exits in good order, so they lose their names here.
  void find();
  // Those since the last call, but for very old ones.
  std::vector<Report> take_reports();
  // Null if it is not C2's, or very old.
  Report report_of(const std::string& compile_id);
  std::set<std::string> take_intrinsics();

 private:
  struct ThreadLog {
    LogTail tail;
    CompileLogParser parser = {};
  };

  void read_new();

  bool are_kept_;
  std::mutex mutex_;
  std::map<std::string, ThreadLog> logs_;
  std::deque<Report> recent_;
  size_t untaken_ = 0;
  std::set<std::string> intrinsics_;
  std::unordered_map<std::string, Report> by_id_;
};

}  // namespace deoptcheck
