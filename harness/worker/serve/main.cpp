// deoptcheck-worker: hosts one VM for a runner.

#include <pthread.h>
#include <sys/resource.h>

#include <cstdio>

#include "harness/model/worker_files.h"
#include "harness/worker/serve/server.h"
#include "harness/worker/vm/vm.h"

int main() {
  using namespace deoptcheck;
  static Link link(kWorkerLinkFd);
  static std::optional<ToWorker> first;
  try {
    first = link.receive();
  } catch (const std::exception&) {
    first.reset();
  }
  const Start* start = first ? std::get_if<Start>(&*first) : nullptr;
  if (start == nullptr) {
    std::fputs("deoptcheck-worker is started by deoptcheck, not by hand\n", stderr);
    return 2;
  }
  const rlimit no_core_dumps{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_dumps);

  maker_for(start->launch).prepare_process();

  // HotSpot cannot guard the stack of a process's first thread.
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  constexpr size_t kHarnessFrameBytes = size_t{256} << 10;
  ::pthread_attr_setstacksize(&attributes, stack_bytes(start->launch) + kHarnessFrameBytes);
  pthread_t thread{};
  const auto body = [](void* argument) -> void* { serve(link, *static_cast<Start*>(argument)); };
  if (::pthread_create(&thread, &attributes, body, const_cast<Start*>(start)) == 0) {
    ::pthread_join(thread, nullptr);
  }
  std::fputs("cannot start the VM's main thread\n", stderr);
  return 1;
}
