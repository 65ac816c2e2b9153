#include "jni/recorder.h"

#include <unistd.h>

#include <atomic>
#include <ctime>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "jni/checked.h"

namespace deoptcheck::shim {
namespace {

using profile::TraceAction;

struct Event {
  jmethodID method;
  uint32_t cpu_micros;
  uint32_t wall_micros;
  uint16_t thread;
  TraceAction action;
};

// dmtracedump's tables end here.
constexpr size_t kMaxThreads = 32767;

struct Session {
  std::atomic<bool> active{false};
  std::atomic<uintptr_t> serial{0};
  std::atomic<int> writers{0};
  std::atomic<size_t> count{0};
  size_t capacity = 0;
  size_t allocated = 0;
  std::unique_ptr<Event[]> events;
  void (*when_full)() = nullptr;
  int64_t start_nanos = 0;
  int64_t start_epoch_nanos = 0;
  std::mutex threads_mutex;
  std::vector<profile::TraceThread> threads;
};

// Never destroyed: daemon threads may post events while the process exits.
Session& session = *new Session;

int64_t clock_nanos(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

// Reading a thread's CPU clock is a system call. Within a few microseconds of the last reading the
// thread has all but certainly kept running, so the wall clock stands in for it.
uint32_t thread_cpu_micros(int64_t wall_nanos) {
  constexpr int64_t kRereadNanos = 20'000;
  thread_local struct {
    uintptr_t serial = 0;
    int64_t origin = 0, read_at = 0, reading = 0, latest = 0;
  } cpu;
  const bool first = cpu.serial != session.serial;
  if (first || wall_nanos - cpu.read_at > kRereadNanos) {
    cpu.reading = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
    cpu.read_at = wall_nanos;
    if (first) cpu = {session.serial, cpu.reading, wall_nanos, cpu.reading, 0};
  }
  cpu.latest = std::max(cpu.latest, cpu.reading - cpu.origin + wall_nanos - cpu.read_at);
  return static_cast<uint32_t>(cpu.latest / 1000);
}

std::string current_thread_name(JNIEnv* env) {
  jvmtiThreadInfo info{};
  if (jvmti()->GetThreadInfo(nullptr, &info) != JVMTI_ERROR_NONE) return "";
  env->DeleteLocalRef(info.thread_group);
  env->DeleteLocalRef(info.context_class_loader);
  return JvmtiMemory<char>(jvmti(), info.name).text();
}

// Kept in JVMTI's storage, which unlike a thread_local follows a virtual thread. 0: no id is left.
uint16_t thread_id_in(JNIEnv* env, uintptr_t serial) {
  void* stored = nullptr;
  jvmti()->GetThreadLocalStorage(nullptr, &stored);
  const auto tag = reinterpret_cast<uintptr_t>(stored);
  if (tag >> 16 == serial) return static_cast<uint16_t>(tag);

  std::string name = current_thread_name(env);
  uint16_t id = 0;
  {
    const std::lock_guard lock(session.threads_mutex);
    if (serial != session.serial || session.threads.size() == kMaxThreads) return 0;
    id = static_cast<uint16_t>(session.threads.size() + 1);
    session.threads.push_back({id, name.empty() ? "(unnamed)" : std::move(name)});
  }
  jvmti()->SetThreadLocalStorage(nullptr, reinterpret_cast<void*>(serial << 16 | id));
  return id;
}

void record(JNIEnv* env, jmethodID method, TraceAction action) {
  if (!session.active) return;
  const uintptr_t serial = session.serial;
  const uint16_t thread = thread_id_in(env, serial);
  void (*notify)() = nullptr;
  // Nothing in here calls the VM, so the stop never waits for a thread that the VM has parked.
  ++session.writers;
  if (session.active && serial == session.serial && thread != 0) {
    const size_t slot = session.count++;
    if (slot < session.capacity) {
      const int64_t now = clock_nanos(CLOCK_MONOTONIC);
      const auto wall = static_cast<uint32_t>((now - session.start_nanos) / 1000);
      session.events[slot] = {method, thread_cpu_micros(now), wall, thread, action};
    } else if (slot == session.capacity) {
      notify = session.when_full;
    }
  }
  --session.writers;
  if (notify != nullptr) notify();
}

}  // namespace

void begin_recording(size_t buffer_bytes, void (*when_full)()) {
  session.capacity = (buffer_bytes - profile::kTraceHeaderBytes) / profile::kTraceRecordBytes;
  if (session.allocated < session.capacity) {
    session.events = std::make_unique_for_overwrite<Event[]>(session.capacity);
    session.allocated = session.capacity;
  }
  {
    const std::lock_guard lock(session.threads_mutex);
    session.threads.clear();
    ++session.serial;
  }
  session.count = 0;
  session.when_full = when_full;
  session.start_nanos = clock_nanos(CLOCK_MONOTONIC);
  session.start_epoch_nanos = clock_nanos(CLOCK_REALTIME);
  session.active = true;
}

Recording end_recording(JNIEnv* env) {
  session.active = false;
  while (session.writers != 0) std::this_thread::yield();

  Recording recording;
  profile::TraceSummary& summary = recording.summary;
  summary.overflowed = session.count > session.capacity;
  summary.start_micros = session.start_epoch_nanos / 1000;
  summary.elapsed_micros = (clock_nanos(CLOCK_MONOTONIC) - session.start_nanos) / 1000;
  summary.extra_keys = {{"vm", "hotspot"}, {"pid", std::to_string(::getpid())}};
  {
    const std::lock_guard lock(session.threads_mutex);
    summary.threads = session.threads;
  }

  const size_t count = std::min<size_t>(session.count, session.capacity);
  recording.records.reserve(count);
  std::unordered_map<jmethodID, uint32_t> listed;
  for (const Event& event : std::span(session.events.get(), count)) {
    const auto [entry, is_new] = listed.try_emplace(event.method);
    if (is_new) {
      summary.methods.push_back(&trace_method(env, event.method));
      entry->second = summary.methods.back()->index;
    }
    recording.records.push_back(
        {event.thread, event.action, entry->second, event.cpu_micros, event.wall_micros});
  }
  return recording;
}

uint16_t trace_thread_id(JNIEnv* env) { return thread_id_in(env, session.serial); }

void JNICALL on_method_entry(jvmtiEnv* /*environment*/, JNIEnv* env, jthread /*thread*/,
                             jmethodID method) {
  record(env, method, TraceAction::kEntry);
}

void JNICALL on_method_exit(jvmtiEnv* /*environment*/, JNIEnv* env, jthread /*thread*/,
                            jmethodID method, jboolean by_exception, jvalue /*result*/) {
  record(env, method, by_exception == JNI_TRUE ? TraceAction::kUnwind : TraceAction::kExit);
}

}  // namespace deoptcheck::shim
