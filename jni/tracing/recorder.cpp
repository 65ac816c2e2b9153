#include "jni/tracing/recorder.h"

#include <fnmatch.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

#include "jni/base/checked.h"
#include "jni/base/clocks.h"
#include "jni/tracing/method_table.h"
#include "jni/tracing/record_buffer.h"
#include "jni/tracing/trace_stream.h"

namespace deoptcheck::shim {
namespace {

using profile::TraceAction;

// dmtracedump's tables end here.
constexpr size_t kMaxThreads = 32767;

// What belongs to one thread id. It is never freed, since a thread that was parked during one
// trace may wake in the next. Such a thread touches only `writers`.
struct alignas(64) ThreadLog {
  std::atomic<int> writers{0};
  WallClock wall;
  ThreadCpuClock cpu;
  RecordBuffer::Cursor cursor;
  TraceStream::Ring* ring = nullptr;
};

struct Session {
  std::atomic<bool> active{false};
  std::atomic<bool> full{false};
  std::atomic<bool> wants_records{false};
  std::atomic<bool> drops_results{false};
  std::atomic<JNIEnv*> muted{nullptr};
  std::atomic<uintptr_t> serial{0};
  TraceRequest request;
  RecordTargets targets;
  int64_t start_nanos = 0;
  uint64_t start_epoch_micros = 0;
  std::unique_ptr<TraceStream> stream;
  RecordBuffer buffer;

  std::mutex threads_mutex;
  std::vector<profile::TraceThread> threads;
  bool out_of_ids = false;
};

// Never destroyed: daemon threads may post events while the process exits.
Session& session = *new Session;
std::array<ThreadLog*, kMaxThreads + 1> thread_logs;

// Keeps the trace from ending. Nothing calls the VM while one lives, so the stop never waits for a
// thread that the VM has parked.
class LogAccess {
 public:
  LogAccess(uint16_t thread, uintptr_t serial) : log_(*thread_logs[thread]) {
    ++log_.writers;
    granted_ = session.active && serial == session.serial;
  }
  ~LogAccess() { log_.writers.fetch_sub(1, std::memory_order_release); }
  LogAccess(const LogAccess&) = delete;
  LogAccess& operator=(const LogAccess&) = delete;

  ThreadLog* log() const { return granted_ ? &log_ : nullptr; }

 private:
  ThreadLog& log_;
  bool granted_;
};

std::string thread_name(JNIEnv* env, jthread thread) {
  jvmtiThreadInfo info{};
  if (jvmti()->GetThreadInfo(thread, &info) != JVMTI_ERROR_NONE) return "";
  env->DeleteLocalRef(info.thread_group);
  env->DeleteLocalRef(info.context_class_loader);
  return JvmtiMemory<char>(jvmti(), info.name).text();
}

[[gnu::noinline]] uint16_t register_thread(JNIEnv* env, jthread thread, uintptr_t serial) {
  std::string name = thread_name(env, thread);
  uint16_t id = 0;
  {
    const std::lock_guard lock(session.threads_mutex);
    if (!session.active || serial != session.serial) return 0;
    session.out_of_ids = session.threads.size() == kMaxThreads;
    if (!session.out_of_ids) {
      id = static_cast<uint16_t>(session.threads.size() + 1);
      session.threads.push_back({id, name.empty() ? "(unnamed)" : std::move(name)});
      if (thread_logs[id] == nullptr) thread_logs[id] = new ThreadLog;
      ThreadLog& log = *thread_logs[id];
      log.wall = {};
      log.cpu = {};
      log.cursor = {};
      log.ring = session.stream ? session.stream->add_thread(session.threads.back()) : nullptr;
    }
  }
  jvmti()->SetThreadLocalStorage(thread, reinterpret_cast<void*>(serial << 16 | id));
  return id;
}

// A trace's serial and the thread's id in it. They are kept in JVMTI's storage, which unlike a
// thread_local follows a virtual thread.
uintptr_t thread_tag(jthread thread) {
  void* stored = nullptr;
  jvmti()->GetThreadLocalStorage(thread, &stored);
  return reinterpret_cast<uintptr_t>(stored);
}

uint16_t thread_id_in(JNIEnv* env, jthread thread, uintptr_t serial) {
  const uintptr_t tag = thread_tag(thread);
  return tag >> 16 == serial ? static_cast<uint16_t>(tag) : register_thread(env, thread, serial);
}

[[gnu::noinline]] bool passes_patterns(const profile::TraceMethod& method) {
  const TraceRequest& request = session.request;
  if (request.include.empty() && request.exclude.empty()) return true;
  const std::string name = method.class_name + '.' + method.name;
  const auto matches = [&](const std::string& glob) {
    return ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
  };
  return (request.include.empty() || std::ranges::any_of(request.include, matches)) &&
         std::ranges::none_of(request.exclude, matches);
}

bool is_wanted(KnownMethod& method, uintptr_t serial) {
  uintptr_t verdict = method.verdict.load(std::memory_order_relaxed);
  if (verdict >> 1 != serial) {
    verdict = serial << 1 | (passes_patterns(method.traced) ? 1 : 0);
    method.verdict.store(verdict, std::memory_order_relaxed);
  }
  return (verdict & 1) != 0;
}

struct Instant {
  int64_t cpu_nanos;
  int64_t monotonic_nanos;
};

template <typename Clock>
void record(JNIEnv* env, uintptr_t serial, uint16_t thread, jmethodID id, TraceAction action,
            Clock read_clock) {
  if (thread == 0) return;
  KnownMethod& method = known_method(env, id);
  void (*notify)() = nullptr;
  {
    const LogAccess access(thread, serial);
    ThreadLog* log = access.log();
    if (log == nullptr || !is_wanted(method, serial)) return;
    const Instant now = read_clock(*log);
    const profile::TraceRecord entry = {
        thread, action, method.traced.index, static_cast<uint32_t>(now.cpu_nanos / 1000),
        static_cast<uint32_t>((now.monotonic_nanos - session.start_nanos) / 1000)};
    if (log->ring != nullptr) session.stream->append(*log->ring, entry);
    if (!session.targets.memory || session.full) return;
    if (session.buffer.append(log->cursor, entry) || session.full.exchange(true)) return;
    session.wants_records = session.stream != nullptr;
    notify = session.targets.when_full;
  }
  if (notify != nullptr) notify();
}

void record_event(JNIEnv* env, jmethodID method, TraceAction action) {
  if (!session.wants_records || env == session.muted.load(std::memory_order_relaxed)) return;
  const uintptr_t serial = session.serial;
  record(env, serial, thread_id_in(env, nullptr, serial), method, action, [env](ThreadLog& log) {
    const int64_t now =
        log.wall.nanos(processor_ticks(), [] { return clock_nanos(CLOCK_MONOTONIC); });
    const bool wall_only = session.request.clocks == profile::RecordClocks::kWall;
    return Instant{wall_only ? 0 : log.cpu.nanos(now, env), now};
  });
}

void retire(uint16_t thread, uintptr_t serial) {
  if (thread == 0) return;
  const LogAccess access(thread, serial);
  ThreadLog* log = access.log();
  if (log != nullptr && log->ring != nullptr) std::exchange(log->ring, nullptr)->retired = true;
}

std::vector<const profile::TraceMethod*> methods_in(std::span<const profile::TraceRecord> records) {
  std::vector<const profile::TraceMethod*> methods;
  std::vector<bool> listed;
  for (const profile::TraceRecord& entry : records) {
    if (entry.method >= listed.size()) listed.resize(entry.method + 1024);
    if (listed[entry.method]) continue;
    listed[entry.method] = true;
    methods.push_back(&trace_method(entry.method));
  }
  return methods;
}

profile::TraceSummary opening_summary() {
  profile::TraceSummary summary;
  summary.clocks = session.request.clocks;
  summary.start_micros = session.start_epoch_micros;
  return summary;
}

}  // namespace

void begin_recording(const TraceRequest& request, const RecordTargets& targets) {
  const size_t capacity =
      (request.buffer_bytes - profile::kTraceHeaderBytes) / profile::record_bytes(request.clocks);
  session.buffer.reset(targets.memory ? capacity : 0);
  session.request = request;
  session.targets = targets;
  session.drops_results = request.drops_results;
  session.full = false;
  session.start_nanos = clock_nanos(CLOCK_MONOTONIC);
  session.start_epoch_micros = clock_nanos(CLOCK_REALTIME) / 1000;
  if (targets.stream_fd >= 0) {
    session.stream = std::make_unique<TraceStream>(targets.stream_fd, opening_summary(), capacity);
  }
  const std::lock_guard lock(session.threads_mutex);
  session.threads.clear();
  session.out_of_ids = false;
  // Leaves room in a thread's tag for its id, also with 32-bit pointers.
  session.serial = session.serial % (UINTPTR_MAX >> 16) + 1;
  session.active = true;
  session.wants_records = true;
}

Recording end_recording() {
  Recording recording{opening_summary(), {}};
  profile::TraceSummary& summary = recording.summary;
  {
    const std::lock_guard lock(session.threads_mutex);
    session.active = false;
    summary.threads = session.threads;
  }
  for (const profile::TraceThread& thread : summary.threads) {
    const ThreadLog& log = *thread_logs[thread.id];
    while (log.writers != 0) std::this_thread::yield();
    session.buffer.close(log.cursor);
  }
  session.wants_records = false;

  summary.overflowed = session.full || session.out_of_ids;
  summary.elapsed_micros = (clock_nanos(CLOCK_MONOTONIC) - session.start_nanos) / 1000;
  summary.extra_keys = {{"vm", "hotspot"}, {"pid", std::to_string(::getpid())}};
  recording.records = session.buffer.records();
  summary.methods = methods_in(recording.records);
  return recording;
}

int end_stream(profile::TraceSummary summary) {
  summary.overflowed = session.out_of_ids;
  summary.methods.clear();
  return std::exchange(session.stream, nullptr)->finish(summary);
}

uint16_t trace_thread_id(JNIEnv* env) { return trace_thread_id(env, nullptr); }

uint16_t trace_thread_id(JNIEnv* env, jthread thread) {
  return thread_id_in(env, thread, session.serial);
}

void record_sampled(JNIEnv* env, uint16_t thread, jmethodID method, TraceAction action,
                    int64_t cpu_nanos, int64_t monotonic_nanos) {
  record(env, session.serial, thread, method, action, [&](ThreadLog& /*log*/) {
    return Instant{cpu_nanos, monotonic_nanos};
  });
}

void retire_thread(uint16_t thread) { retire(thread, session.serial); }

void mute_thread(JNIEnv* env) { session.muted = env; }

void JNICALL on_method_entry(jvmtiEnv* /*environment*/, JNIEnv* env, jthread /*thread*/,
                             jmethodID method) {
  record_event(env, method, TraceAction::kEntry);
}

void JNICALL on_method_exit(jvmtiEnv* /*environment*/, JNIEnv* env, jthread /*thread*/,
                            jmethodID method, jboolean by_exception, jvalue result) {
  if (session.drops_results && by_exception == JNI_FALSE && result.l != nullptr) {
    const std::string& descriptor = known_method(env, method).traced.descriptor;
    const char type = descriptor[descriptor.rfind(')') + 1];
    if (type == 'L' || type == '[') env->DeleteLocalRef(result.l);
  }
  record_event(env, method, by_exception == JNI_TRUE ? TraceAction::kUnwind : TraceAction::kExit);
}

void JNICALL on_thread_end(jvmtiEnv* /*environment*/, JNIEnv* /*env*/, jthread /*thread*/) {
  const uintptr_t tag = thread_tag(nullptr);
  retire(static_cast<uint16_t>(tag), tag >> 16);
}

}  // namespace deoptcheck::shim
