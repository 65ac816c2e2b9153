#include "harness/vms/hotspot/worker/compiler_logs.h"

#include <fmt/format.h>

#include <cstdio>

namespace deoptcheck {

void CompilerLogs::find() {
  const std::lock_guard lock(mutex_);
  const std::string ending = fmt::format("_pid{}.log", ::getpid());
  std::error_code ignored;
  for (const fs::directory_entry& descriptor : fs::directory_iterator("/proc/self/fd", ignored)) {
    const fs::path file = fs::read_symlink(descriptor, ignored);
    const std::string name = file.filename().string();
    if (!name.starts_with("hs_c") || !name.ends_with(ending) || logs_.contains(name)) continue;
    logs_.emplace(name, ThreadLog{LogTail(descriptor, are_kept_)});
    if (!are_kept_) fs::remove(file, ignored);
  }
}

std::vector<CompilerLogs::Report> CompilerLogs::take_reports() {
  const std::lock_guard lock(mutex_);
  read_new();
  const size_t count = std::min(std::exchange(untaken_, 0), recent_.size());
  return {recent_.end() - static_cast<ptrdiff_t>(count), recent_.end()};
}

CompilerLogs::Report CompilerLogs::report_of(const std::string& compile_id) {
  const std::lock_guard lock(mutex_);
  if (!by_id_.contains(compile_id)) read_new();
  const auto known = by_id_.find(compile_id);
  return known != by_id_.end() ? known->second : nullptr;
}

std::set<std::string> CompilerLogs::take_intrinsics() {
  const std::lock_guard lock(mutex_);
  read_new();
  return std::exchange(intrinsics_, {});
}

void CompilerLogs::read_new() {
  constexpr size_t kReportsKept = 4096;
  std::fflush(nullptr);
  for (auto& entry : logs_) {
    ThreadLog& log = entry.second;
    log.tail.read_new([&](std::string_view piece) {
      for (CompileReport& report : log.parser.feed(piece)) {
        const Report& added =
            recent_.emplace_back(std::make_shared<CompileReport>(std::move(report)));
        by_id_[added->id] = added;
        ++untaken_;
        intrinsics_.insert(added->intrinsics.begin(), added->intrinsics.end());
        if (recent_.size() <= kReportsKept) continue;
        by_id_.erase(recent_.front()->id);
        recent_.pop_front();
      }
    });
  }
}

}  // namespace deoptcheck
