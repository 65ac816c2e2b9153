// libarttest: the natives that ART's tests of deoptimization call, for HotSpot and for ART.
// deoptcheck.driver.ArtTestNatives lists the same ones.

#include <cstdio>
#include <cstdlib>

#include "harness/model/worker_files.h"
#include "harness/test_library/test_state.h"
#include "support/files.h"

namespace deoptcheck {
namespace {

[[noreturn]] void give_up_test(const char* reason) {
  const char* directory = std::getenv("DEX_LOCATION");
  try {
    write_file(fs::path(directory != nullptr ? directory : ".") / kUnsupportedFileName, reason);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n%s\n", reason, error.what());
  }
  ::_exit(1);
}

// No C++ exception may unwind through the VM's frames.
template <typename Action>
auto with_test(JNIEnv* env, Action action) -> decltype(action(TestState::of(env))) {
  try {
    return action(TestState::of(env));
  } catch (const Unsupported& reason) {
    give_up_test(reason.what());
  } catch (const std::exception& error) {
    shim::throw_java(env, "java/lang/Error", error.what());
  }
  return decltype(action(TestState::of(env)))();
}

jboolean is_in_mode(JNIEnv* env, jint depth, bool compiled) {
  return with_test(env, [&](TestState& test) -> jboolean {
    return test.frame_at(env, depth).is_compiled == compiled ? JNI_TRUE : JNI_FALSE;
  });
}

// As in ART, it ends the VM, so that no handler in the test can hide it.
void assert_mode(JNIEnv* env, jint depth, bool compiled) {
  with_test(env, [&](TestState& test) {
    if (!test.asserts_frames) return;
    if (test.frame_at(env, depth).is_compiled == compiled) return;
    shim::throw_java(env, "java/lang/AssertionError",
                     compiled ? "the frame is interpreted" : "the frame is compiled");
    env->ExceptionDescribe();
    ::_exit(1);
  });
}

void ensure_named_compiled(JNIEnv* env, jclass type, jstring name, Tier tier) {
  with_test(env, [&](TestState& test) {
    test.ensure_compiled(env, test.method_named(env, type, name), tier);
  });
}

void set_jit_running(JNIEnv* env, bool running) {
  with_test(env, [&](TestState& test) {
    if (test.vm().has_jit()) test.vm().set_jit_running(env, running);
  });
}

}  // namespace
}  // namespace deoptcheck

using deoptcheck::TestState;
using deoptcheck::Tier;
using deoptcheck::with_test;

#define TEST_NATIVE(Result, name, ...)                                               \
  extern "C" JNIEXPORT Result JNICALL Java_Main_##name([[maybe_unused]] JNIEnv* env, \
                                                       jclass /*main*/ __VA_OPT__(, ) __VA_ARGS__)

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* /*vm*/, void* /*reserved*/) {
  std::puts("JNI_OnLoad called");
  std::fflush(stdout);
  return JNI_VERSION_1_6;
}

// A test that loads this library is not compiled ahead of time, and its ART is debuggable.
TEST_NATIVE(jboolean, hasOatFile) { return JNI_FALSE; }
TEST_NATIVE(jboolean, compiledWithOptimizing) { return JNI_FALSE; }
TEST_NATIVE(jboolean, isAotCompiled, jclass /*type*/, jstring /*name*/) { return JNI_FALSE; }
TEST_NATIVE(jboolean, runtimeIsSoftFail) { return JNI_FALSE; }
TEST_NATIVE(jboolean, isDebuggable) { return JNI_TRUE; }

TEST_NATIVE(jboolean, hasJit) {
  return with_test(env, [](TestState& test) { return test.has_jit(); });
}
TEST_NATIVE(jboolean, hasJitCompiledCode, jclass type, jstring name) {
  return with_test(env, [&](TestState& test) {
    return test.has_jit() && test.vm().has_code(env, test.method_named(env, type, name));
  });
}
TEST_NATIVE(jboolean, hasJitCompiledEntrypoint, jclass type, jstring name) {
  return with_test(env, [&](TestState& test) {
    return test.has_jit() && test.vm().enters_code(env, test.method_named(env, type, name));
  });
}

TEST_NATIVE(void, ensureJitCompiled, jclass type, jstring name) {
  deoptcheck::ensure_named_compiled(env, type, name, Tier::kOptimized);
}
TEST_NATIVE(void, ensureJitBaselineCompiled, jclass type, jstring name) {
  deoptcheck::ensure_named_compiled(env, type, name, Tier::kBaseline);
}
TEST_NATIVE(void, ensureMethodJitCompiled, jobject method) {
  with_test(env, [&](TestState& test) { test.ensure_compiled(env, method, Tier::kOptimized); });
}
// Compiling makes the profile that it needs.
TEST_NATIVE(void, ensureHasProfilingInfo, jstring /*name*/) {}
TEST_NATIVE(void, ensureHasOsrCode, jstring name) {
  with_test(env, [&](TestState& test) {
    if (!test.has_jit()) return;
    if (const auto frame = test.frame_named(env, name)) test.vm().compile_loops(env, frame->method);
  });
}
TEST_NATIVE(void, waitForCompilation) {
  with_test(env, [](TestState& test) {
    if (test.vm().has_jit()) test.vm().wait_for_compiler();
  });
}
TEST_NATIVE(void, stopJit) { deoptcheck::set_jit_running(env, false); }
TEST_NATIVE(void, startJit) { deoptcheck::set_jit_running(env, true); }

TEST_NATIVE(void, deoptimizeAll) {
  with_test(env, [](TestState& test) { test.set_all_deoptimized(true); });
}
TEST_NATIVE(void, undeoptimizeAll) {
  with_test(env, [](TestState& test) { test.set_all_deoptimized(false); });
}

TEST_NATIVE(jboolean, isInterpreted) { return deoptcheck::is_in_mode(env, 1, false); }
TEST_NATIVE(jboolean, isManaged) { return deoptcheck::is_in_mode(env, 1, true); }
TEST_NATIVE(jboolean, isCallerInterpreted) { return deoptcheck::is_in_mode(env, 2, false); }
TEST_NATIVE(jboolean, isCallerManaged) { return deoptcheck::is_in_mode(env, 2, true); }
TEST_NATIVE(jboolean, isInterpretedAt, jint depth) {
  return deoptcheck::is_in_mode(env, depth, false);
}
TEST_NATIVE(jboolean, isInterpretedFunction, jobject method, jboolean /*deoptimizable*/) {
  return with_test(env, [&](TestState& test) {
    const auto frame = method != nullptr ? test.frame_of(env, method) : std::nullopt;
    if (!frame) throw deoptcheck::VmError("the method has no frame on this thread");
    return !frame->is_compiled;
  });
}
// Without a JIT these two end the loops that wait for one.
TEST_NATIVE(jboolean, isInOsrCode, jstring name) {
  return with_test(env, [&](TestState& test) {
    if (!test.has_jit()) return true;
    const auto frame = test.frame_named(env, name);
    return frame && frame->is_osr;
  });
}
TEST_NATIVE(jboolean, isInInterpreter, jstring name) {
  return with_test(env, [&](TestState& test) {
    const auto frame = test.vm().has_jit() ? test.frame_named(env, name) : std::nullopt;
    return frame && !frame->is_compiled;
  });
}

TEST_NATIVE(void, assertIsInterpreted) { deoptcheck::assert_mode(env, 1, false); }
TEST_NATIVE(void, assertIsManaged) { deoptcheck::assert_mode(env, 1, true); }
TEST_NATIVE(void, assertCallerIsInterpreted) { deoptcheck::assert_mode(env, 2, false); }
TEST_NATIVE(void, assertCallerIsManaged) { deoptcheck::assert_mode(env, 2, true); }
TEST_NATIVE(void, disableStackFrameAsserts) {
  with_test(env, [](TestState& test) { test.asserts_frames = false; });
}
