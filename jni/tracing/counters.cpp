#include "jni/tracing/counters.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <string_view>

#include "jni/base/agent.h"
#include "jni/base/checked.h"
#include "jni/base/clocks.h"
#include "jni/tracing/heap.h"
#include "jni/tracing/stepped_allocations.h"
#include "jni/tracing/tracing.h"

namespace deoptcheck::shim {
namespace {

constexpr size_t kCounts = 7;
constexpr int kThreadKindShift = 16;
// A counted object's tag: the number of its thread's tally, then its size in 40 bits.
constexpr int kTagSizeBits = 40;

struct Tally {
  std::array<std::atomic<int64_t>, kCounts> counts{};
  std::atomic<int64_t>& operator[](Count count) { return counts[static_cast<size_t>(count)]; }
  void clear() {
    for (std::atomic<int64_t>& count : counts) count = 0;
  }
};

struct Counters {
  std::mutex mutex;
  jvmtiEnv* environment = nullptr;
  bool stepped = false;  // JDK 8 has no event for an allocation
  std::atomic<bool> for_program{false};
  std::atomic<bool> for_trace{false};
  std::atomic<uint64_t> program_starts{0};
  Tally program;
  Tally trace;

  // No call into the VM is made under this one, since the collector's callbacks take it.
  std::mutex threads_mutex;
  std::deque<Tally> threads;

  // Without tags: what the heap would hold had nothing been freed since the last census.
  Tally unfreed;
  std::atomic<bool> collected{false};
};

Counters& counters = *new Counters;

struct OwnTally {
  Tally* tally = nullptr;
  jlong number = 0;
};

const OwnTally& own_tally() {
  thread_local OwnTally own;
  if (own.tally == nullptr) {
    const std::lock_guard lock(counters.threads_mutex);
    own.number = static_cast<jlong>(counters.threads.size());
    own.tally = &counters.threads.emplace_back();
  }
  return own;
}

void add_for_program(Tally& thread, Count count, int64_t amount) {
  counters.program[count] += amount;
  thread[count] += amount;
}

void JNICALL on_allocation(jvmtiEnv* environment, JNIEnv* /*env*/, jthread /*thread*/,
                           jobject object, jclass /*type*/, jlong size) {
  count_allocation(1, size);
  if (counters.for_program) environment->SetTag(object, own_tally().number << kTagSizeBits | size);
}

void JNICALL on_free(jvmtiEnv* /*environment*/, jlong tag) {
  if (!counters.for_program) return;
  const std::lock_guard lock(counters.threads_mutex);
  Tally& thread = counters.threads[tag >> kTagSizeBits];
  add_for_program(thread, Count::kFreedObjects, 1);
  add_for_program(thread, Count::kFreedBytes, tag & ((jlong{1} << kTagSizeBits) - 1));
}

void JNICALL on_collection(jvmtiEnv* /*environment*/) {
  if (counters.for_trace) ++counters.trace[Count::kCollections];
  if (!counters.for_program) return;
  counters.collected = true;
  ++counters.program[Count::kCollections];
  const std::lock_guard lock(counters.threads_mutex);
  for (Tally& thread : counters.threads) ++thread[Count::kCollections];
}

// An initializer that runs inside another adds no time of its own.
struct OpenInitializers {
  uint64_t program_start = 0;
  int depth = 0;
  int64_t since = 0;
};
thread_local OpenInitializers open_initializers;

bool is_initializer(JNIEnv* env, jmethodID method) {
  return trace_method(env, method).name == std::string_view("<clinit>");
}

void JNICALL on_counted_entry(jvmtiEnv* /*environment*/, JNIEnv* env, jthread /*thread*/,
                              jmethodID method) {
  if (!is_initializer(env, method)) return;
  OpenInitializers& open = open_initializers;
  if (open.program_start != counters.program_starts) open = {counters.program_starts, 0, 0};
  if (open.depth++ == 0) open.since = clock_nanos(CLOCK_MONOTONIC);
}

void JNICALL on_counted_exit(jvmtiEnv* /*environment*/, JNIEnv* env, jthread /*thread*/,
                             jmethodID method, jboolean by_exception, jvalue /*result*/) {
  OpenInitializers& open = open_initializers;
  if (open.depth == 0 || open.program_start != counters.program_starts) return;
  if (!is_initializer(env, method)) return;
  Tally& thread = *own_tally().tally;
  if (by_exception == JNI_FALSE) add_for_program(thread, Count::kClassInits, 1);
  if (--open.depth > 0) return;
  add_for_program(thread, Count::kClassInitNanos, clock_nanos(CLOCK_MONOTONIC) - open.since);
}

void open_counting_environment() {
  prepare_counting();
  jvmtiCapabilities wanted{};
  wanted.can_generate_garbage_collection_events = 1;
  wanted.can_generate_method_entry_events = 1;
  wanted.can_generate_method_exit_events = 1;
  wanted.can_generate_object_free_events = 1;
  wanted.can_tag_objects = 1;
  check(counters.environment->AddCapabilities(&wanted), "AddCapabilities");
  jvmtiEventCallbacks callbacks{};
  callbacks.SampledObjectAlloc = on_allocation;
  callbacks.ObjectFree = on_free;
  callbacks.GarbageCollectionFinish = on_collection;
  callbacks.MethodEntry = on_counted_entry;
  callbacks.MethodExit = on_counted_exit;
  check(counters.environment->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
}

void set_allocation_events(JNIEnv* env, bool enabled) {
  jvmtiEnv* environment = counters.environment;
  if (counters.stepped) {
    set_stepped_allocations(env, enabled);
  } else {
    set_event(environment, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, enabled);
    // A thread notices the event only when it next needs an allocation buffer.
    if (enabled) check(environment->ForceGarbageCollection(), "ForceGarbageCollection");
  }
  set_event(environment, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, enabled);
}

void take_census(bool count_the_missing) {
  counters.collected = false;
  const HeapCensus heap = reachable_heap();
  const int64_t objects = counters.unfreed[Count::kAllocatedObjects].exchange(heap.objects);
  const int64_t bytes = counters.unfreed[Count::kAllocatedBytes].exchange(heap.bytes);
  if (!count_the_missing) return;
  counters.program[Count::kFreedObjects] += std::max<int64_t>(objects - heap.objects, 0);
  counters.program[Count::kFreedBytes] += std::max<int64_t>(bytes - heap.bytes, 0);
}

// Brings in what the VM has yet to report. The caller holds the mutex.
void settle_frees() {
  if (!counters.for_program) return;
  if (!counters.stepped) {
    // From JDK 16 frees are posted late, but before any change to their event.
    set_event(counters.environment, JVMTI_EVENT_OBJECT_FREE, true);
  } else if (counters.collected) {
    take_census(true);
  }
}

void settle(JNIEnv* env, Count count) {
  const std::lock_guard lock(counters.mutex);
  if (counters.stepped) settle_stepped_allocations(env);
  if (count == Count::kFreedObjects || count == Count::kFreedBytes) settle_frees();
}

std::atomic<bool>& flag_of(CountUser user) {
  return user == CountUser::kProgram ? counters.for_program : counters.for_trace;
}

Tally& tally_of(CountUser user) {
  return user == CountUser::kProgram ? counters.program : counters.trace;
}

void set_program_events(bool enabled) {
  for (const jvmtiEvent event :
       {JVMTI_EVENT_OBJECT_FREE, JVMTI_EVENT_METHOD_EXIT, JVMTI_EVENT_METHOD_ENTRY}) {
    set_event(counters.environment, event, enabled);
  }
}

}  // namespace

void prepare_counting() {
  if (counters.environment != nullptr) return;
  jvmtiCapabilities wanted{};
  wanted.can_generate_sampled_object_alloc_events = 1;
  counters.environment = new_environment(wanted);
  counters.stepped =
      capabilities_of(counters.environment).can_generate_sampled_object_alloc_events == 0;
  if (counters.stepped) return;
  check(counters.environment->SetHeapSamplingInterval(0), "SetHeapSamplingInterval");
}

void start_counting(JNIEnv* env, CountUser user) {
  const std::lock_guard lock(counters.mutex);
  open_counting_environment();
  if (!counters.for_program && !counters.for_trace) set_allocation_events(env, true);
  if (user == CountUser::kProgram) {
    own_tally();
    ++counters.program_starts;
    set_program_events(true);
    if (counters.stepped) take_census(false);
    const std::lock_guard threads_lock(counters.threads_mutex);
    for (Tally& thread : counters.threads) thread.clear();
  }
  tally_of(user).clear();
  flag_of(user) = true;
}

void stop_counting(JNIEnv* env, CountUser user) {
  const std::lock_guard lock(counters.mutex);
  if (!flag_of(user)) return;
  if (counters.stepped) settle_stepped_allocations(env);
  if (user == CountUser::kProgram) {
    settle_frees();
    set_program_events(false);
  }
  flag_of(user) = false;
  if (!counters.for_program && !counters.for_trace) set_allocation_events(env, false);
}

int64_t global_count(JNIEnv* env, CountUser user, Count count) {
  settle(env, count);
  return tally_of(user)[count];
}

int64_t thread_count(JNIEnv* env, Count count) {
  settle(env, count);
  return (*own_tally().tally)[count];
}

void reset_counts(JNIEnv* env, uint32_t kinds) {
  for (size_t bit = 0; bit < kCounts; ++bit) {
    const auto count = static_cast<Count>(bit);
    const bool global = (kinds >> bit & 1) != 0;
    const bool own = (kinds >> (bit + kThreadKindShift) & 1) != 0;
    if (global || own) settle(env, count);
    if (global) counters.program[count] = 0;
    if (own) (*own_tally().tally)[count] = 0;
  }
}

void count_allocation(int64_t objects, int64_t bytes) {
  const auto add_to = [&](Tally& tally) {
    tally[Count::kAllocatedObjects] += objects;
    tally[Count::kAllocatedBytes] += bytes;
  };
  if (counters.for_trace) add_to(counters.trace);
  if (!counters.for_program) return;
  add_to(counters.program);
  add_to(*own_tally().tally);
  if (counters.stepped) add_to(counters.unfreed);
}

}  // namespace deoptcheck::shim
