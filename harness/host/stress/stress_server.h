#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

#include "harness/judge/stress_judge.h"
#include "support/fd.h"
#include "support/layout.h"

namespace deoptcheck {

// Serves each VM that one run of a workload starts, and gathers their news.
class StressServer {
 public:
  using Hook = std::function<HookedClass(const ClassToHook&)>;

  // The directory is empty, and its path holds no blank or colon. Throws InputError.
  StressServer(const Layout& layout, fs::path directory, StressOrders orders, Hook hook);
  ~StressServer() { stop(); }
  StressServer(const StressServer&) = delete;
  StressServer& operator=(const StressServer&) = delete;

  // The NAME=VALUE that brings a process's VMs here.
  std::string variable() const;
  bool has_hung_vm() const { return has_hung_vm_; }

  // Takes the last news. VMs that are still running go on without stress. Gives each VM's
  // directory. Throws InputError if the harness itself has failed.
  std::vector<fs::path> finish(Performance& performance);

 private:
  void accept_all();
  void serve(const Fd& link, const fs::path& directory);
  void stop();

  Layout layout_;
  fs::path directory_;
  StressOrders orders_;
  Hook hook_;
  Fd listener_;
  Pipe stop_ = make_pipe();
  std::atomic<bool> has_hung_vm_ = false;
  std::mutex mutex_;
  std::vector<StressedVm> vms_;
  std::vector<fs::path> directories_;
  StressTally tally_;
  std::string failure_;
  std::thread acceptor_;
};

}  // namespace deoptcheck
