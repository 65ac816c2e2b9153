#include "jni/tracing/stepping.h"

#include <mutex>
#include <unordered_map>

#include "jni/base/agent.h"
#include "jni/base/checked.h"

namespace deoptcheck::shim {

jvmtiEnv* new_stepping_environment(jvmtiCapabilities wanted) {
  if (in_gate()) throw UnsupportedError("single-stepping is off in a gate run");
  wanted.can_generate_single_step_events = 1;
  wanted.can_get_bytecodes = 1;
  jvmtiEnv* environment = new_environment(wanted);
  if (capabilities_of(environment).can_generate_single_step_events == 0) {
    environment->DisposeEnvironment();
    throw UnsupportedError("this VM offers no single-stepping");
  }
  return environment;
}

std::span<const uint8_t> bytecodes_of(jvmtiEnv* environment, jmethodID method) {
  thread_local jmethodID last_method = nullptr;
  thread_local std::span<const uint8_t> last_code;
  if (method == last_method) return last_code;

  static auto& mutex = *new std::mutex;
  static auto& known = *new std::unordered_map<jmethodID, std::span<const uint8_t>>;
  std::unique_lock lock(mutex);
  auto entry = known.find(method);
  if (entry == known.end()) {
    // The VM may park this thread in any call, so none is made under the lock.
    lock.unlock();
    jint size = 0;
    unsigned char* code = nullptr;
    if (environment->GetBytecodes(method, &size, &code) != JVMTI_ERROR_NONE) return {};
    lock.lock();
    entry = known.try_emplace(method, code, size).first;
  }
  last_method = method;
  last_code = entry->second;
  return last_code;
}

}  // namespace deoptcheck::shim
