package deoptcheck.driver;

import java.lang.reflect.Method;

/**
 * What an ART test's natives become in the gate, where the harness decides what is compiled. They
 * answer as ART does without a JIT, so that a test neither waits for compiled code nor asserts that
 * it has some. The test library, which does the real thing, has the same natives.
 */
public final class ArtTestNatives {
  static boolean loaded;

  private ArtTestNatives() {}

  /** Stands in for System.loadLibrary. Tests expect the line. */
  public static synchronized void loadLibrary(String name) {
    if (!name.equals("arttest") && !name.equals("arttestd")) {
      throw new UnsatisfiedLinkError(name);
    }
    if (!loaded) {
      System.out.println("JNI_OnLoad called");
    }
    loaded = true;
  }

  public static boolean hasJit() {
    return false;
  }

  public static boolean hasOatFile() {
    return false;
  }

  public static boolean compiledWithOptimizing() {
    return false;
  }

  public static boolean runtimeIsSoftFail() {
    return false;
  }

  public static boolean isDebuggable() {
    return true;
  }

  public static boolean isAotCompiled(Class<?> type, String method) {
    return false;
  }

  public static boolean hasJitCompiledCode(Class<?> type, String method) {
    return false;
  }

  public static boolean hasJitCompiledEntrypoint(Class<?> type, String method) {
    return false;
  }

  public static void ensureJitCompiled(Class<?> type, String method) {}

  public static void ensureJitBaselineCompiled(Class<?> type, String method) {}

  public static void ensureMethodJitCompiled(Method method) {}

  public static void ensureHasProfilingInfo(String method) {}

  public static void ensureHasOsrCode(String method) {}

  public static void waitForCompilation() {}

  public static void stopJit() {}

  public static void startJit() {}

  /** The builder puts Deopt.here() in its place. */
  public static void deoptimizeAll() {}

  public static void undeoptimizeAll() {}

  public static boolean isInterpreted() {
    return true;
  }

  public static boolean isInterpretedAt(int depth) {
    return true;
  }

  public static boolean isInterpretedFunction(Method method, boolean requireDeoptimizable) {
    return true;
  }

  public static boolean isCallerInterpreted() {
    return true;
  }

  public static boolean isManaged() {
    return false;
  }

  public static boolean isCallerManaged() {
    return false;
  }

  /** Tests loop until it holds. */
  public static boolean isInOsrCode(String method) {
    return true;
  }

  /** Tests loop while it holds. */
  public static boolean isInInterpreter(String method) {
    return false;
  }

  public static void assertIsInterpreted() {}

  public static void assertIsManaged() {}

  public static void assertCallerIsInterpreted() {}

  public static void assertCallerIsManaged() {}

  public static void disableStackFrameAsserts() {}
}
