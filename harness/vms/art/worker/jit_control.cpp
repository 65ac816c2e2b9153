#include "harness/vms/art/worker/jit_control.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "support/fd.h"

namespace deoptcheck {
namespace {

constexpr const char* kRuntimeInstance = "_ZN3art7Runtime9instance_E";
constexpr const char* kJitVtable = "_ZTVN3art3jit3JitE";
constexpr const char* kCurrentThread = "_ZN3art6Thread14CurrentFromGdbEv";
// Merely stopped, the JIT would queue tasks until their classes filled the global reference table.
constexpr const char* kStopJit = "_ZN3art3jit3Jit16DeleteThreadPoolEv";
constexpr const char* kCreateProfile = "_ZN3art13ProfilingInfo6CreateEPNS_6ThreadEPNS_9ArtMethodEb";
constexpr const char* kCompile = "_ZN3art3jit3Jit13CompileMethodEPNS_9ArtMethodEPNS_6ThreadEbb";
constexpr const char* kCanInvoke = "_ZN3art3jit3Jit21CanInvokeCompiledCodeEPNS_9ArtMethodE";
constexpr const char* kInterpret =
    "_ZNK3art11ClassLinker27SetEntryPointsToInterpreterEPNS_9ArtMethodE";
constexpr const char* kPauseJit = "_ZN3art3jit3Jit4StopEv";
constexpr const char* kResumeJit = "_ZN3art3jit3Jit5StartEv";
constexpr const char* kWaitForJit = "_ZN3art3jit3Jit26WaitForCompilationToFinishEPNS_6ThreadE";
constexpr const char* kHasCode = "_ZN3art3jit12JitCodeCache14ContainsMethodEPNS_9ArtMethodE";
constexpr const char* kOsrCode = "_ZN3art3jit12JitCodeCache21LookupOsrMethodHeaderEPNS_9ArtMethodE";
constexpr const char* kNewVisitor =
    "_ZN3art12StackVisitorC2EPNS_6ThreadEPNS_7ContextENS0_13StackWalkKindEb";
constexpr const char* kWalk = "_ZN3art12StackVisitor9WalkStackILNS0_16CountTransitionsE0EEEvb";
constexpr const char* kVisitedMethod = "_ZNK3art12StackVisitor9GetMethodEv";

template <typename Result, typename... Arguments>
Result call_libart(void* library, const char* symbol, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(library, symbol))(arguments...);
}

// The word at an address that may be no address: the kernel refuses where a load would crash.
void* word_at(const Pipe& pipe, const void* address) {
  void* word = nullptr;
  if (::write(pipe.write_end.get(), address, sizeof word) <= 0) return nullptr;
  return ::read(pipe.read_end.get(), &word, sizeof word) == sizeof word ? word : nullptr;
}

// The one field of art::Runtime that points at an object with Jit's vtable.
void* find_jit(void* library) {
  constexpr int kRuntimeWords = 256;
  void** runtime = *static_cast<void***>(::dlsym(library, kRuntimeInstance));
  void* vtable = static_cast<void**>(::dlsym(library, kJitVtable)) + 2;
  const Pipe pipe = make_pipe();
  for (int i = 0; i < kRuntimeWords; ++i) {
    void* field = word_at(pipe, runtime + i);
    if (field != nullptr && word_at(pipe, field) == vtable) return field;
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

  void* library;
  std::vector<JitControl::Frame>* frames;
};

bool visit_art_frame(StackVisitorImage* visitor) {
  visitor->frames->push_back({call_libart<jmethodID>(visitor->library, kVisitedMethod, visitor),
                              visitor->shadow_frame != nullptr, visitor->code_header});
  return true;
}

void JNICALL run_locked_action(JNIEnv* /*env*/, jclass /*helper*/, jlong action) {
  (*reinterpret_cast<const std::function<void()>*>(action))();
}

}  // namespace

bool JitControl::fits(void* library) {
  return std::ranges::all_of(
      std::array{kRuntimeInstance, kJitVtable, kCurrentThread, kStopJit, kCreateProfile, kCompile,
                 kCanInvoke, kInterpret, kPauseJit, kResumeJit, kWaitForJit, kHasCode, kOsrCode,
                 kNewVisitor, kWalk, kVisitedMethod},
      [&](const char* name) { return ::dlsym(library, name) != nullptr; });
}

JitControl::JitControl(void* library, const JavaClass& helper)
    : library_(library),
      jit_(find_jit(library)),
      helper_(helper.get()),
      locked_call_(helper.static_method("withMutatorLock", "(J)V")) {
  helper.register_native("withMutatorLock", "(J)V", reinterpret_cast<void*>(run_locked_action));
}

void JitControl::end_compiler_threads() const { call_libart<void>(library_, kStopJit, jit_); }

void JitControl::set_running(bool running) const {
  call_libart<void>(library_, running ? kResumeJit : kPauseJit, jit_);
}

void JitControl::wait_for_compiler() const {
  call_libart<void>(library_, kWaitForJit, jit_, call_libart<void*>(library_, kCurrentThread));
}

bool JitControl::has_code(JNIEnv* env, jmethodID method) const {
  bool has = false;
  with_mutator_lock(env,
                    [&] { has = call_libart<bool>(library_, kHasCode, code_cache(), method); });
  return has;
}

const void* JitControl::osr_code(JNIEnv* env, jmethodID method) const {
  const void* code = nullptr;
  with_mutator_lock(env,
                    [&] { code = call_libart<void*>(library_, kOsrCode, code_cache(), method); });
  return code;
}

std::vector<JitControl::Frame> JitControl::walk_stack(JNIEnv* env) const {
  // Two destructors, which nothing calls, and VisitFrame.
  const std::array<void*, 3> vtable = {nullptr, nullptr, reinterpret_cast<void*>(visit_art_frame)};
  constexpr int kWithInlinedFrames = 0;
  std::vector<Frame> frames;
  with_mutator_lock(env, [&] {
    StackVisitorImage visitor{};
    call_libart<void>(library_, kNewVisitor, &visitor, call_libart<void*>(library_, kCurrentThread),
                      nullptr, kWithInlinedFrames, true);
    visitor.vtable = vtable.data();
    visitor.library = library_;
    visitor.frames = &frames;
    call_libart<void>(library_, kWalk, &visitor, false);
  });
  return frames;
}

// In this version a jmethodID is the ArtMethod's address.
void JitControl::compile(JNIEnv* env, jmethodID method, Tier tier) const {
  with_mutator_lock(env, [&] {
    void* self = call_libart<void*>(library_, kCurrentThread);
    call_libart<bool>(library_, kCreateProfile, self, method, true);
    call_libart<bool>(library_, kCompile, jit_, method, self, tier == Tier::kBaseline,
                      tier == Tier::kOsr);
  });
}

bool JitControl::enters_compiled_code(JNIEnv* env, jmethodID method) const {
  bool enters = false;
  with_mutator_lock(env, [&] { enters = call_libart<bool>(library_, kCanInvoke, jit_, method); });
  return enters;
}

void JitControl::enter_interpreter(JNIEnv* env, jmethodID method) const {
  // The function makes no use of its ClassLinker.
  with_mutator_lock(env, [&] { call_libart<void>(library_, kInterpret, nullptr, method); });
}

void JitControl::with_mutator_lock(JNIEnv* env, const std::function<void()>& action) const {
  env->CallStaticVoidMethod(helper_, locked_call_, reinterpret_cast<jlong>(&action));
  check_java(env, "calling ART's JIT");
}

}  // namespace deoptcheck
