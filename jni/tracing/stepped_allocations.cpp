#include "jni/tracing/stepped_allocations.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "jni/base/agent.h"
#include "jni/base/checked.h"
#include "jni/tracing/counters.h"
#include "jni/tracing/stepping.h"

namespace deoptcheck::shim {
namespace {

// The native method behind ThreadMXBean.getThreadAllocatedBytes, which itself would allocate.
class AllocatedBytesMeter {
 public:
  explicit AllocatedBytesMeter(JNIEnv* env) {
    // Loads the library that has the method.
    require(env, env->FindClass("sun/management/ManagementFactoryHelper"));
    jclass type = require(env, env->FindClass("sun/management/ThreadImpl"));
    type_ = static_cast<jclass>(env->NewGlobalRef(type));
    read_ = require(env, env->GetStaticMethodID(type, "getThreadAllocatedMemory1", "([J[J)V"));
    thread_id_ = require(env, env->GetFieldID(env->FindClass("java/lang/Thread"), "tid", "J"));
    ids_ = static_cast<jlongArray>(env->NewGlobalRef(require(env, env->NewLongArray(1))));
    sizes_ = static_cast<jlongArray>(env->NewGlobalRef(require(env, env->NewLongArray(1))));
    // Links the native method, which runs Java code.
    env->CallStaticVoidMethod(type, read_, env->NewLongArray(0), env->NewLongArray(0));
    require(env, env->ExceptionCheck() == JNI_FALSE ? type : nullptr);
  }

  // -1 if it is not known.
  jlong read(JNIEnv* env, jthread thread) {
    const jlong id = env->GetLongField(thread, thread_id_);
    if (id <= 0) return -1;  // a thread that is still attaching
    const std::lock_guard lock(mutex_);
    env->SetLongArrayRegion(ids_, 0, 1, &id);
    env->CallStaticVoidMethod(type_, read_, ids_, sizes_);
    jlong bytes = -1;
    if (env->ExceptionCheck() == JNI_FALSE) env->GetLongArrayRegion(sizes_, 0, 1, &bytes);
    env->ExceptionClear();
    return bytes;
  }

 private:
  template <typename T>
  static T require(JNIEnv* env, T found) {
    if (found != nullptr) return found;
    env->ExceptionClear();
    throw UnsupportedError("this VM has no way to count allocations");
  }

  std::mutex mutex_;
  jclass type_;
  jmethodID read_;
  jfieldID thread_id_;
  jlongArray ids_;
  jlongArray sizes_;
};

jvmtiEnv* allocation_stepper = nullptr;
AllocatedBytesMeter* bytes_meter = nullptr;
std::atomic<uint64_t> stepping_period{0};  // odd while counting

struct SteppedThread {
  uint64_t period = 0;
  jlong bytes = -1;
  bool allocating = false;
  bool reading = false;
};
thread_local SteppedThread stepped_thread;

void catch_up(JNIEnv* env, jthread thread) {
  SteppedThread& state = stepped_thread;
  if (std::exchange(state.reading, true)) return;
  const jlong before = std::exchange(state.bytes, bytes_meter->read(env, thread));
  const uint64_t period = stepping_period;
  if (std::exchange(state.period, period) == period && before >= 0 && state.bytes > before) {
    count_allocation(0, state.bytes - before);
  }
  state.reading = false;
}

bool allocates(uint8_t opcode) {
  constexpr uint8_t kNew = 0xbb;
  constexpr uint8_t kAnewarray = 0xbd;
  constexpr uint8_t kMultianewarray = 0xc5;
  return (opcode >= kNew && opcode <= kAnewarray) || opcode == kMultianewarray;
}

void JNICALL on_allocation_step(jvmtiEnv* environment, JNIEnv* env, jthread thread,
                                jmethodID method, jlocation location) {
  SteppedThread& state = stepped_thread;
  if (state.allocating || state.period != stepping_period) catch_up(env, thread);
  const std::span<const uint8_t> code = bytecodes_of(environment, method);
  state.allocating = static_cast<size_t>(location) < code.size() && allocates(code[location]);
  if (state.allocating) count_allocation(1, 0);
}

// For objects that no instruction made: by reflection, clone() or JNI.
void JNICALL on_vm_allocation(jvmtiEnv* /*environment*/, JNIEnv* /*env*/, jthread /*thread*/,
                              jobject /*object*/, jclass /*type*/, jlong /*size*/) {
  count_allocation(1, 0);
  stepped_thread.allocating = true;
}

}  // namespace

void set_stepped_allocations(JNIEnv* env, bool enabled) {
  if (allocation_stepper == nullptr) {
    if (bytes_meter == nullptr) bytes_meter = new AllocatedBytesMeter(env);
    jvmtiCapabilities wanted{};
    wanted.can_generate_vm_object_alloc_events = 1;
    allocation_stepper = new_stepping_environment(wanted);
    jvmtiEventCallbacks callbacks{};
    callbacks.SingleStep = on_allocation_step;
    callbacks.VMObjectAlloc = on_vm_allocation;
    check(allocation_stepper->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
  }
  ++stepping_period;
  settle_stepped_allocations(env);
  set_event(allocation_stepper, JVMTI_EVENT_SINGLE_STEP, enabled);
  set_event(allocation_stepper, JVMTI_EVENT_VM_OBJECT_ALLOC, enabled);
}

void settle_stepped_allocations(JNIEnv* env) {
  if (stepping_period % 2 == 0) return;
  jthread thread = nullptr;
  check(allocation_stepper->GetCurrentThread(&thread), "GetCurrentThread");
  catch_up(env, thread);
  env->DeleteLocalRef(thread);
}

}  // namespace deoptcheck::shim
