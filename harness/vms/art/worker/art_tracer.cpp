#include "harness/vms/art/worker/art_tracer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>

#include "support/files.h"

namespace deoptcheck {
namespace {

constexpr const char* kStartByName = "startMethodTracingFilename";
constexpr const char* kStartByNameType = "(Ljava/lang/String;IIZI)V";
constexpr jint kOriginFrames = 512;
// A thread gathers about 2.4 MB of records, and a buffer that cannot take them all takes none.
constexpr size_t kRoomForABatch = 4 * kMiB;
// For the entries with which the trace opens for other threads.
constexpr size_t kOpeningRecords = 256;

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

ArtTracer::ArtTracer(JNIEnv* env, const JavaClass& helper, ArtMethodLayout& layout,
                     std::string directory, bool steps)
    : jvmti_(steps ? with_stepping(open_art_jvmti()) : open_art_jvmti()),
      methods_(jvmti_),
      vm_debug_(env, "dalvik/system/VMDebug"),
      helper_(helper.get()),
      mark_(helper.static_method("markTrace", "()V")),
      directory_(std::move(directory)) {
  const auto find = [&]<typename Function>(const char* name, const char* type,
                                           Function*& function) {
    function = reinterpret_cast<Function*>(
        layout.native_function_of(env, vm_debug_.static_method(name, type)));
  };
  find(kStartByName, kStartByNameType, start_by_name_);
  find("stopMethodTracing", "()V", stop_);
  find("getMethodTracingMode", "()I", mode_);
  try {
    find("startMethodTracingFd", "(Ljava/lang/String;IIIZIZ)V", start_by_fd_);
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
  lacks_mark_ = false;
  if (tracing_mode() == shim::TracingMode::kTracing) {
    env->CallStaticVoidMethod(helper_, mark_);
    lacks_mark_ = take_exception(env) != nullptr;
    if (steps_while_tracing_) set_stepping(JVMTI_ENABLE);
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

// From Android 14 a record has both clocks, whatever is asked for, and each running frame has one.
jint ArtTracer::buffer_bytes_for(const shim::TraceRequest& request) const {
  jint frames = 0;
  jvmti_->GetFrameCount(nullptr, &frames);
  const size_t records =
      request.buffer_bytes / profile::record_bytes(request.clocks) + frames + kOpeningRecords;
  return static_cast<jint>(records * profile::kTraceRecordBytes +
                           (allows_small_buffers_ ? 0 : kRoomForABatch));
}

bool ArtTracer::start_tracing(JNIEnv* env, const shim::TraceRequest& request) {
  const LocalFrame frame(env);
  return start_observed(env, [&] {
    jstring name = env->NewStringUTF((directory_ + "/method.trace").c_str());
    const jint bytes = buffer_bytes_for(request);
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

shim::Recording ArtTracer::read_recording(const Fd& file) {
  // A case may send its trace to /dev/null, or start it in a way that is not watched.
  struct stat status {};
  if (::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    shim::Recording unseen;
    unseen.hides_starter = unseen.summary.overflowed = true;
    return unseen;
  }
  // SELinux forbids a shell to open its memfd again by name.
  ::lseek(file.get(), 0, SEEK_SET);
  return read_art_recording(file.get(), lacks_mark_, methods_);
}

}  // namespace deoptcheck
