#include "harness/vms/art/worker/art_tracer.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include <set>

#include "profile/trace/trace_reader.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

constexpr const char* kStartByName = "startMethodTracingFilename";
constexpr const char* kStartByNameType = "(Ljava/lang/String;IIZI)V";
constexpr jint kOriginFrames = 512;

ArtTracer* the_art_tracer = nullptr;

jvmtiEnv* open_art_jvmti() {
  // What ART offers where its code is not debuggable.
  constexpr jint kArtTiVersion = JVMTI_VERSION_1_2 | 0x40000000;
  JavaVM* vm = nullptr;
  current_env()->GetJavaVM(&vm);
  for (const jint version : {jint{JVMTI_VERSION_1_2}, kArtTiVersion}) {
    jvmtiEnv* jvmti = nullptr;
    if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), version) == JNI_OK) return jvmti;
  }
  throw VmError("this ART has no JVMTI: it needs libopenjdkjvmti.so, of Android 9 or later");
}

jvmtiEnv* with_stepping(jvmtiEnv* jvmti) {
  jvmtiCapabilities wanted{};
  wanted.can_generate_single_step_events = 1;
  wanted.can_get_line_numbers = 1;
  wanted.can_get_source_file_name = 1;
  // This selects the interpreter that looks for OSR code at every branch.
  wanted.can_pop_frame = 1;
  shim::check(jvmti->AddCapabilities(&wanted), "AddCapabilities");
  return jvmti;
}

// Reads the C function of a native method out of its ArtMethod. Which word holds it is learned
// from a native of our own.
class NativeFinder {
 public:
  NativeFinder(JNIEnv* env, const JavaClass& helper)
      : env_(env),
        address_(JavaClass(env, "java/lang/reflect/Executable").field("artMethod", "J")) {
    constexpr int kMostWords = 8;
    void* marker = reinterpret_cast<void*>(&open_art_jvmti);
    helper.register_native("marker", "()V", marker);
    void** words = words_of(helper, helper.static_method("marker", "()V"));
    while (words[slot_] != marker) {
      if (++slot_ == kMostWords) throw VmError("cannot find where this ART keeps native methods");
    }
  }

  template <typename Function>
  void find(const JavaClass& type, const char* name, const char* descriptor, Function*& function) {
    function =
        reinterpret_cast<Function*>(words_of(type, type.static_method(name, descriptor))[slot_]);
  }

 private:
  void** words_of(const JavaClass& type, jmethodID method) {
    const LocalFrame frame(env_);
    jobject reflected = env_->ToReflectedMethod(type.get(), method, JNI_TRUE);
    return reinterpret_cast<void**>(env_->GetLongField(reflected, address_));
  }

  JNIEnv* env_;
  jfieldID address_;
  int slot_ = 0;
};

// No C++ exception may unwind through the VM's frames.
template <typename Action>
void as_art_native(JNIEnv* env, Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    shim::throw_java(env, "java/lang/InternalError", error.what());
  }
}

}  // namespace

ArtTracer::ArtTracer(JNIEnv* env, const JavaClass& helper, std::string directory, bool steps)
    : jvmti_(steps ? with_stepping(open_art_jvmti()) : open_art_jvmti()),
      methods_(jvmti_),
      vm_debug_(env, "dalvik/system/VMDebug"),
      directory_(std::move(directory)) {
  NativeFinder natives(env, helper);
  natives.find(vm_debug_, kStartByName, kStartByNameType, start_by_name_);
  natives.find(vm_debug_, "stopMethodTracing", "()V", stop_);
  natives.find(vm_debug_, "getMethodTracingMode", "()I", mode_);
  try {
    natives.find(vm_debug_, "startMethodTracingFd", "(Ljava/lang/String;IIIZIZ)V", start_by_fd_);
  } catch (const VmError&) {
    // Its signature varies. A named file does too, but costs a flush to the disk at each stop.
  }
  the_art_tracer = this;
  vm_debug_.register_native(kStartByName, kStartByNameType, reinterpret_cast<void*>(on_start));
  vm_debug_.register_native("stopMethodTracing", "()V", reinterpret_cast<void*>(on_stop));
}

void ArtTracer::set_stepping(jvmtiEventMode mode) {
  shim::check(jvmti_->SetEventNotificationMode(mode, JVMTI_EVENT_SINGLE_STEP, nullptr),
              "SetEventNotificationMode");
}

void ArtTracer::step_once() {
  set_stepping(JVMTI_ENABLE);
  set_stepping(JVMTI_DISABLE);
}

ArtTracer::Origin ArtTracer::origin() {
  const std::lock_guard lock(origin_mutex_);
  return origin_;
}

jvmtiEnv* ArtTracer::new_jvmti() { return open_art_jvmti(); }

template <typename Action>
bool ArtTracer::start_observed(JNIEnv* env, Action start) {
  const std::lock_guard lock(toggle_mutex_);
  if (tracing_mode() != shim::TracingMode::kOff) return false;
  if (observer_ != nullptr) observer_->before_start(env);
  Origin here{static_cast<int>(::syscall(SYS_gettid)), std::vector<jvmtiFrameInfo>(kOriginFrames)};
  jint count = 0;
  jvmti_->GetStackTrace(nullptr, 0, kOriginFrames, here.stack.data(), &count);
  here.stack.resize(count);
  {
    const std::lock_guard origin_lock(origin_mutex_);
    origin_ = std::move(here);
  }
  trace_file_ = start();
  if (env->ExceptionCheck() == JNI_TRUE) return false;
  if (steps_while_tracing_ && tracing_mode() == shim::TracingMode::kTracing) {
    set_stepping(JVMTI_ENABLE);
  }
  if (observer_ != nullptr) observer_->after_start(env);
  return true;
}

Fd ArtTracer::start_by_name(JNIEnv* env, jstring name, jint bytes, jint flags, jboolean sampling,
                            jint interval) {
  const std::string path = utf8_of(env, name);
  start_by_name_(env, vm_debug_.get(), name, bytes, flags, sampling, interval);
  // Opened now, since a case may delete the file before the stop.
  return Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

bool ArtTracer::start_tracing(JNIEnv* env, const shim::TraceRequest& request) {
  const LocalFrame frame(env);
  return start_observed(env, [&] {
    jstring name = env->NewStringUTF((directory_ + "/method.trace").c_str());
    const auto bytes = static_cast<jint>(request.buffer_bytes);
    const auto interval = static_cast<jint>(request.sample_interval_micros);
    const jboolean sampling = interval > 0 ? JNI_TRUE : JNI_FALSE;
    Fd memory(static_cast<int>(::syscall(SYS_memfd_create, "trace", 0)));
    if (start_by_fd_ == nullptr || !memory)
      return start_by_name(env, name, bytes, 0, sampling, interval);
    start_by_fd_(env, vm_debug_.get(), name, memory.get(), bytes, 0, sampling, interval, JNI_FALSE);
    return memory;
  });
}

bool ArtTracer::stop_tracing(JNIEnv* env) {
  const std::lock_guard lock(toggle_mutex_);
  if (tracing_mode() == shim::TracingMode::kOff) return false;
  if (steps_while_tracing_) set_stepping(JVMTI_DISABLE);
  stop_(env, vm_debug_.get());
  const Fd file = std::move(trace_file_);
  if (observer_ != nullptr) observer_->after_stop(env, read_recording(file));
  return true;
}

void ArtTracer::on_start(JNIEnv* env, jclass /*type*/, jstring name, jint bytes, jint flags,
                         jboolean sampling, jint interval) {
  as_art_native(env, [&] {
    the_art_tracer->start_observed(env, [&] {
      return the_art_tracer->start_by_name(env, name, bytes, flags, sampling, interval);
    });
  });
}

void ArtTracer::on_stop(JNIEnv* env, jclass /*type*/) {
  as_art_native(env, [&] { the_art_tracer->stop_tracing(env); });
}

shim::TracingMode ArtTracer::tracing_mode() {
  return static_cast<shim::TracingMode>(mode_(current_env(), vm_debug_.get()));
}

void ArtTracer::set_tracing_observer(shim::TracingObserver* observer) {
  const std::lock_guard lock(toggle_mutex_);
  observer_ = observer;
}

uint16_t ArtTracer::trace_thread_id(JNIEnv* /*env*/) {
  return static_cast<uint16_t>(::syscall(SYS_gettid));
}

// A trace that cannot be read has no records, which the harness reports as it would any empty one.
shim::Recording ArtTracer::read_recording(const Fd& file) {
  std::vector<profile::TraceEvent> events;
  profile::TraceInfo info;
  try {
    profile::InputFile input("/proc/self/fd/" + std::to_string(file.get()));
    info = profile::read_trace(input, [&](std::span<const profile::TraceEvent> some) {
      events.insert(events.end(), some.begin(), some.end());
    });
  } catch (const InputError&) {
    return {};
  }

  shim::Recording recording;
  profile::TraceSummary& summary = recording.summary;
  summary.overflowed = info.overflowed();
  summary.start_micros = info.start_nanos / 1000;
  summary.elapsed_micros = info.elapsed_nanos() / 1000;
  summary.extra_keys = {{"vm", "art"}};
  std::unordered_map<uint64_t, uint32_t> indices;
  std::set<uint16_t> threads;
  const auto list_thread = [&](uint16_t id) {
    if (threads.insert(id).second) summary.threads.push_back({id, info.thread(id).name});
    return id;
  };
  // Even with no record: others may have filled the buffer before its first call.
  list_thread(static_cast<uint16_t>(origin().thread));
  for (const profile::TraceEvent& event : events) {
    const auto [entry, is_new] = indices.try_emplace(event.method);
    if (is_new) {
      const profile::Frame frame = info.method(event.method);
      summary.methods.push_back(
          &methods_.named({0, frame.class_name, frame.name, frame.descriptor, frame.file}));
      entry->second = summary.methods.back()->index;
    }
    const uint16_t thread = list_thread(static_cast<uint16_t>(event.thread));
    recording.records.push_back({thread, event.action, entry->second,
                                 static_cast<uint32_t>(event.cpu_nanos / 1000),
                                 static_cast<uint32_t>(event.wall_nanos / 1000)});
  }
  return recording;
}

}  // namespace deoptcheck
