package deoptcheck.driver;

import dalvik.annotation.optimization.FastNative;
import dalvik.annotation.optimization.NeverCompile;

/** What the harness needs in Java on ART. It supplies the natives and sets the field. */
public final class Art {
  private static boolean compilesLoops;

  private Art() {}

  /** For dalvikvm. Takes the worker's library, and the file that holds its first message. */
  public static void main(String[] args) {
    System.load(args[0]);
    serve(args[1]);
  }

  /** Opens every method that has a loop: ART can be sent into OSR code only from inside a frame. */
  public static void beforeLoops() {
    if (compilesLoops) {
      prepareLoops();
    }
  }

  /** Compiled at its first call, it shows whether starting a trace deoptimizes. */
  static void calibrate() {
    startTracingFromInterpreter();
  }

  @NeverCompile
  private static void startTracingFromInterpreter() {
    startTracing();
  }

  /** Called as each trace has started, it shows where the starting thread's own records begin. */
  static void markTrace() {}

  /** Compiled on request, it shows whether that works. */
  static void requested() {}

  /** Never called. Its ArtMethod shows where a call of an interpreted method goes. */
  static void interpreted() {}

  private static native void serve(String startFile);

  private static native void prepareLoops();

  private static native void startTracing();

  /** Never called. Its ArtMethod shows where ART keeps the address of a native function. */
  private static native void marker();

  @FastNative
  private static native void withMutatorLock(long action);
}
