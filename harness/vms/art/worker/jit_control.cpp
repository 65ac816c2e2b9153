#include "harness/vms/art/worker/jit_control.h"

#include <algorithm>
#include <array>

#include "harness/vms/art/worker/loaded_symbols.h"
#include "support/fd.h"

namespace deoptcheck {
namespace {

constexpr const char* kRuntimeInstance = "_ZN3art7Runtime9instance_E";
constexpr const char* kPauseJit = "_ZN3art3jit3Jit4StopEv";
constexpr const char* kResumeJit = "_ZN3art3jit3Jit5StartEv";
constexpr const char* kWaitForJit = "_ZN3art3jit3Jit26WaitForCompilationToFinishEPNS_6ThreadE";
constexpr const char* kIsJitCode = "_ZNK3art3jit12JitCodeCache10ContainsPcEPKv";
constexpr const char* kHasCode = "_ZN3art3jit12JitCodeCache14ContainsMethodEPNS_9ArtMethodE";
constexpr const char* kOsrCode = "_ZN3art3jit12JitCodeCache21LookupOsrMethodHeaderEPNS_9ArtMethodE";
constexpr const char* kNewVisitor =
    "_ZN3art12StackVisitorC2EPNS_6ThreadEPNS_7ContextENS0_13StackWalkKindEb";
constexpr const char* kWalk = "_ZN3art12StackVisitor9WalkStackILNS0_16CountTransitionsE0EEEvb";
constexpr const char* kVisitedMethod = "_ZNK3art12StackVisitor9GetMethodEv";

// Android 14's JIT compiles nothing without its pool of threads, nor a method that waits there.
// From Android 15 it does, and these are hidden.
constexpr const char* kEndPoolsThreads = "_ZN3art10ThreadPool13DeleteThreadsEv";
constexpr const char* kEmptyPool = "_ZN3art10ThreadPool14RemoveAllTasksEPNS_6ThreadE";

// In Android 10, with a flag for baseline code and one for OSR code, and a profile made first.
constexpr const char* kCompileByFlags =
    "_ZN3art3jit3Jit13CompileMethodEPNS_9ArtMethodEPNS_6ThreadEbb";
constexpr const char* kCreateProfile = "_ZN3art13ProfilingInfo6CreateEPNS_6ThreadEPNS_9ArtMethodEb";
// From Android 12.
constexpr const char* kCompileByKind =
    "_ZN3art3jit3Jit13CompileMethodEPNS_9ArtMethodEPNS_6ThreadENS_15CompilationKindEb";
enum class CompilationKind : int { kOsr, kBaseline, kOptimized };

// ART's JNIEnv goes on with its thread and its JavaVM.
void* thread_of(JNIEnv* env) { return reinterpret_cast<void**>(env)[1]; }

bool has_thread_in_place(JNIEnv* env) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  return reinterpret_cast<void**>(env)[2] == vm;
}

// The word at an address that may be no address: the kernel refuses where a load would crash.
void* word_at(const Pipe& pipe, const void* address) {
  void* word = nullptr;
  if (::write(pipe.write_end.get(), address, sizeof word) <= 0) return nullptr;
  return ::read(pipe.read_end.get(), &word, sizeof word) == sizeof word ? word : nullptr;
}

// art::Runtime holds the Jit, its code cache and its options in a row. The Jit has the same two
// after its vtable.
void* find_jit(void** runtime) {
  constexpr int kRuntimeWords = 256;
  const Pipe pipe = make_pipe();
  for (int i = 0; i < kRuntimeWords; ++i) {
    auto** field = static_cast<void**>(word_at(pipe, runtime + i));
    const auto shares = [&](int next) {
      void* word = word_at(pipe, runtime + i + next);
      return word != nullptr && word != field && word == word_at(pipe, field + next);
    };
    if (field != nullptr && field != runtime + i && shares(1) && shares(2)) return field;
  }
  return nullptr;
}

// Stands where a subclass of art::StackVisitor would.
struct StackVisitorImage {
  void* const* vtable;
  void* thread;
  void* walk_kind;
  void* shadow_frame;
  void* quick_frame;
  void* quick_pc;
  const void* code_header;
  std::array<char, 4096> other_fields;

  void* (*visited_method)(StackVisitorImage*);
  std::vector<JitControl::Frame>* frames;
};

bool visit_art_frame(StackVisitorImage* visitor) {
  visitor->frames->push_back(
      {visitor->visited_method(visitor), visitor->shadow_frame != nullptr, visitor->code_header});
  return true;
}

void JNICALL run_locked_action(JNIEnv* /*env*/, jclass /*helper*/, jlong action) {
  (*reinterpret_cast<const std::function<void()>*>(action))();
}

}  // namespace

JitControl::JitControl(JNIEnv* env, const JavaClass& helper, ArtMethodLayout& layout)
    : symbols_(symbols_beside(reinterpret_cast<void*>(env->functions->GetVersion), "_ZN")),
      layout_(layout),
      knows_threads_(has_thread_in_place(env)),
      interpreter_entry_(layout.entry_of(env, helper.static_method("interpreted", "()V"))),
      helper_(helper.get()),
      locked_call_(helper.static_method("withMutatorLock", "(J)V")) {
  helper.register_native("withMutatorLock", "(J)V", reinterpret_cast<void*>(run_locked_action));
  if (fits()) jit_ = find_jit(*static_cast<void***>(symbols_.at(kRuntimeInstance)));
}

bool JitControl::fits() const {
  return knows_threads_ && (has(kCompileByKind) || (has(kCompileByFlags) && has(kCreateProfile))) &&
         std::ranges::all_of(
             std::array{kRuntimeInstance, kPauseJit, kResumeJit, kWaitForJit, kIsJitCode, kHasCode,
                        kOsrCode, kNewVisitor, kWalk, kVisitedMethod},
             [this](const char* name) { return has(name); });
}

template <typename Result, typename... Arguments>
Result JitControl::call(const char* symbol, Arguments... arguments) const {
  return reinterpret_cast<Result (*)(Arguments...)>(symbols_.at(symbol))(arguments...);
}

// A JIT without a pool queues nothing. Merely stopped, Android 10's would queue tasks until their
// classes filled the table of global references.
void JitControl::end_compiler_threads(JNIEnv* env) {
  if (thread_pool() == nullptr) return;
  wait_for_compiler(env);
  has_idle_pool_ = has(kCompileByKind) && has(kEndPoolsThreads) && has(kEmptyPool);
  if (has_idle_pool_) return call<void>(kEndPoolsThreads, thread_pool());
  thread_pool() = nullptr;
}

void JitControl::set_running(bool running) const {
  call<void>(running ? kResumeJit : kPauseJit, jit_);
}

void JitControl::wait_for_compiler(JNIEnv* env) const {
  call<void>(kWaitForJit, jit_, thread_of(env));
}

bool JitControl::has_code(JNIEnv* env, jmethodID method) const {
  void** address = layout_.address_of(env, method);
  bool found = false;
  with_mutator_lock(env, [&] { found = call<bool>(kHasCode, code_cache(), address); });
  return found;
}

const void* JitControl::osr_code(JNIEnv* env, jmethodID method) const {
  void** address = layout_.address_of(env, method);
  const void* code = nullptr;
  with_mutator_lock(env, [&] { code = call<void*>(kOsrCode, code_cache(), address); });
  return code;
}

std::vector<JitControl::Frame> JitControl::walk_stack(JNIEnv* env) const {
  // Two destructors, which nothing calls, and VisitFrame.
  const std::array<void*, 3> vtable = {nullptr, nullptr, reinterpret_cast<void*>(visit_art_frame)};
  constexpr int kWithInlinedFrames = 0;
  std::vector<Frame> frames;
  with_mutator_lock(env, [&] {
    StackVisitorImage visitor{};
    call<void>(kNewVisitor, &visitor, thread_of(env), nullptr, kWithInlinedFrames, true);
    visitor.vtable = vtable.data();
    visitor.visited_method =
        reinterpret_cast<decltype(visitor.visited_method)>(symbols_.at(kVisitedMethod));
    visitor.frames = &frames;
    call<void>(kWalk, &visitor, false);
  });
  return frames;
}

void JitControl::compile(JNIEnv* env, jmethodID method, Tier tier) const {
  void** address = layout_.address_of(env, method);
  void* self = thread_of(env);
  const bool is_baseline = tier == Tier::kBaseline;
  const bool is_osr = tier == Tier::kOsr;
  with_mutator_lock(env, [&] {
    if (has_idle_pool_) call<void>(kEmptyPool, thread_pool(), self);
    if (has(kCompileByKind)) {
      const CompilationKind plain =
          is_baseline ? CompilationKind::kBaseline : CompilationKind::kOptimized;
      call<bool>(kCompileByKind, jit_, address, self, is_osr ? CompilationKind::kOsr : plain,
                 false);
    } else {
      call<bool>(kCreateProfile, self, address, true);
      call<bool>(kCompileByFlags, jit_, address, self, is_baseline, is_osr);
    }
  });
}

bool JitControl::enters_compiled_code(JNIEnv* env, jmethodID method) const {
  return call<bool>(kIsJitCode, code_cache(), layout_.entry_of(env, method));
}

void JitControl::enter_interpreter(JNIEnv* env, jmethodID method) const {
  void*& entry = layout_.entry_of(env, method);
  // The lock keeps the start and the end of a trace from setting it at the same time.
  with_mutator_lock(env, [&] {
    if (call<bool>(kIsJitCode, code_cache(), entry)) entry = interpreter_entry_;
  });
}

void JitControl::with_mutator_lock(JNIEnv* env, const std::function<void()>& action) const {
  env->CallStaticVoidMethod(helper_, locked_call_, reinterpret_cast<jlong>(&action));
  check_java(env, "calling ART's JIT");
}

}  // namespace deoptcheck
