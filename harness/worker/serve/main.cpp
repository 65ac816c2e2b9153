// deoptcheck-worker: hosts one VM for a runner.

#include <pthread.h>
#include <sys/resource.h>

#include <cstdio>

#include "harness/model/worker_files.h"
#include "harness/worker/serve/server.h"
#include "harness/worker/vm/vm.h"

namespace deoptcheck {
namespace {

// As the java launcher would, with room for the harness's own frames.
size_t main_thread_stack_bytes(const Launch& launch) {
  size_t bytes = size_t{1} << 20;
  for (const std::string& option : launch.options) {
    if (!option.starts_with("-Xss")) continue;
    char* unit = nullptr;
    bytes = std::strtoull(option.c_str() + 4, &unit, 10);
    const size_t power = std::string_view("kKmMgG").find(*unit);
    if (power != std::string_view::npos) bytes <<= 10 * (power / 2 + 1);
  }
  return bytes + (size_t{256} << 10);
}

}  // namespace
}  // namespace deoptcheck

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
  ::pthread_attr_setstacksize(&attributes, main_thread_stack_bytes(start->launch));
  pthread_t thread{};
  const auto body = [](void* argument) -> void* { serve(link, *static_cast<Start*>(argument)); };
  if (::pthread_create(&thread, &attributes, body, const_cast<Start*>(start)) == 0) {
    ::pthread_join(thread, nullptr);
  }
  std::fputs("cannot start the VM's main thread\n", stderr);
  return 1;
}
