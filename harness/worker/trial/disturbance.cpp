#include "harness/worker/trial/disturbance.h"

#include <chrono>
#include <thread>

#include "support/random.h"

namespace deoptcheck {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// Each field of the date and of the time is another.
constexpr nanoseconds kLaterBy = 400 * 24h + 7h + 11min + 13s;
// At each reading. The library's timed waits read the clock too, and may run out, so a case with
// threads gets the small leap first.
constexpr nanoseconds kLeap = 1100ms;
constexpr nanoseconds kLeapAmongThreads = 11ms;
constexpr uint64_t kLongestStartMicros = 2000;

std::atomic<int64_t> clock_lead{0};
int64_t clock_leap = 0;
std::atomic<uint64_t> start_delays{0};

template <typename Clock>
jlong skewed_nanos() {
  const int64_t lead = clock_lead += clock_leap + clock_lead % 1'000'003;
  return nanoseconds(Clock::now().time_since_epoch()).count() + lead;
}

// They take no arguments, so that they serve with any VM's convention for natives.
jlong JNICALL skewed_nano_time() { return skewed_nanos<std::chrono::steady_clock>(); }
jlong JNICALL skewed_millis() { return skewed_nanos<std::chrono::system_clock>() / 1'000'000; }

jlong JNICALL skewed_adjustment(JNIEnv* /*env*/, jclass /*vm*/, jlong seconds) {
  return skewed_nanos<std::chrono::system_clock>() - seconds * 1'000'000'000;
}

void skew_clock(Vm& vm, nanoseconds leap) {
  JNIEnv* env = current_env();
  clock_lead = kLaterBy.count();
  clock_leap = leap.count();
  const JavaClass system(env, "java/lang/System");
  vm.replace_native(system, "nanoTime", "()J", reinterpret_cast<void*>(skewed_nano_time));
  vm.replace_native(system, "currentTimeMillis", "()J", reinterpret_cast<void*>(skewed_millis));
  try {
    vm.replace_native(JavaClass(env, "jdk/internal/misc/VM"), "getNanoTimeAdjustment", "(J)J",
                      reinterpret_cast<void*>(skewed_adjustment));
  } catch (const VmError&) {
    // Then java.time asks System.
  }
}

// A thread's hashes follow from those that it has had, and from the threads that came before it.
void shift_identity_hashes(int number) {
  JNIEnv* env = current_env();
  const JavaClass system(env, "java/lang/System");
  auto* hash_of = system.static_method("identityHashCode", "(Ljava/lang/Object;)I");
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  for (int i = 0; i < number; ++i) {
    for (int hashes = 0; hashes < 97; ++hashes) {
      const LocalFrame frame(env);
      env->CallStaticIntMethod(system.get(), hash_of, env->NewIntArray(0));
      check_java(env, "making an identity hash");
    }
    std::thread([vm] {
      // With a name, it takes no number from the threads that the case will start.
      JavaVMAttachArgs named{JNI_VERSION_1_6, const_cast<char*>("deoptcheck"), nullptr};
      void* unused = nullptr;
      if (vm->AttachCurrentThreadAsDaemon(&unused, &named) == JNI_OK) vm->DetachCurrentThread();
    }).join();
  }
}

void JNICALL delay_thread_start(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/, jthread /*thread*/) {
  std::this_thread::sleep_for(
      std::chrono::microseconds(Random(++start_delays).below(kLongestStartMicros)));
}

void delay_thread_starts(int number) {
  start_delays = static_cast<uint64_t>(number) << 32;
  jvmtiEnv* jvmti = tracer().new_jvmti();
  jvmtiEventCallbacks callbacks{};
  callbacks.ThreadStart = delay_thread_start;
  shim::check(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
  shim::check(jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, nullptr),
              "SetEventNotificationMode");
}

}  // namespace

void disturb(Driver& driver, const Disturbance& disturbance, const Manifest& manifest) {
  Vm& vm = driver.vm();
  if (disturbance.has_less_heap) driver.heap().take_part_for_good();
  shift_identity_hashes(disturbance.number);
  if (disturbance.salt) vm.set_salt(*disturbance.salt);
  if (disturbance.skews_clock)
    skew_clock(vm, manifest.uses_threads && disturbance.number == 1 ? kLeapAmongThreads : kLeap);
  if (disturbance.number % 2 == 1) delay_thread_starts(disturbance.number);
}

}  // namespace deoptcheck
