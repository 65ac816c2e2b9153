#pragma once

#include <condition_variable>
#include <functional>

#include "harness/worker/trial/side_thread.h"
#include "harness/worker/vm/vm.h"

namespace deoptcheck {

// A thread in the VM that does the work that it is handed, while the thread that hands it waits.
class OtherThread {
 public:
  OtherThread();
  ~OtherThread();
  OtherThread(const OtherThread&) = delete;
  OtherThread& operator=(const OtherThread&) = delete;

  // Throws what the work throws.
  void run(const std::function<void()>& work);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* work_ = nullptr;
  std::exception_ptr failure_;
  bool must_end_ = false;
  SideThread thread_;
};

bool has_virtual_threads(const Vm& vm);

// Likewise on a new virtual thread, which stays on its carrier.
void run_on_virtual_thread(const std::function<void()>& work);

}  // namespace deoptcheck
