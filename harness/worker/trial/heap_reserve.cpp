#include "harness/worker/trial/heap_reserve.h"

#include <algorithm>

#include "support/files.h"

namespace deoptcheck {
namespace {

// G1 can use only a whole free region. An array has one to itself if it fills half, and a region is
// at most this share of the heap, from 1 to 32 MiB.
constexpr jlong kReservesInAHeap = 1024;
constexpr jlong kLeastReserveBytes = kMiB * 3 / 4;
constexpr jlong kMostReserveBytes = 24 * kMiB;
constexpr jlong kBallastsInAHeap = 8;
constexpr jlong kMostBallastBytes = 1024 * kMiB;

jlong heap_bytes(JNIEnv* env) {
  const JavaClass runtime(env, "java/lang/Runtime");
  jobject instance = env->CallStaticObjectMethod(
      runtime.get(), runtime.static_method("getRuntime", "()Ljava/lang/Runtime;"));
  check_java(env, "asking for the size of the heap");
  const jlong heap = env->CallLongMethod(instance, runtime.method("maxMemory", "()J"));
  check_java(env, "asking for the size of the heap");
  return heap;
}

void collect_garbage(JNIEnv* env) {
  const JavaClass system(env, "java/lang/System");
  env->CallStaticVoidMethod(system.get(), system.static_method("gc", "()V"));
  take_exception(env);
}

// Null if there is no room.
GlobalRef allocate(JNIEnv* env, jlong bytes) {
  jobject array = env->NewByteArray(static_cast<jsize>(bytes));
  return take_exception(env) == nullptr ? GlobalRef(env, array) : GlobalRef();
}

}  // namespace

void HeapReserve::keep() {
  if (reserve_.get() != nullptr) return;
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  static const jlong bytes =
      std::clamp(heap_bytes(env) / kReservesInAHeap, kLeastReserveBytes, kMostReserveBytes);
  // G1 does not move so large an array, and behind the garbage it would split the free heap in two.
  if (was_full_) collect_garbage(env);
  reserve_ = allocate(env, bytes);
}

void HeapReserve::take_part_for_good() {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  ballast_ = allocate(env, std::min(heap_bytes(env) / kBallastsInAHeap, kMostBallastBytes));
}

void HeapReserve::release_if_needed() {
  if (!vm_.has_filled_heap()) return;
  was_full_ = true;
  release();
}

bool HeapReserve::take_was_full() {
  release_if_needed();
  return std::exchange(was_full_, false);
}

}  // namespace deoptcheck
