// Holds an eliminated lock below two JNI frames, through which an exception is returning.
// A broken VM loses the exception where a native method returns into a deoptimized frame.

import deoptcheck.Deopt;

public class ExceptionThroughNative {
  static final RuntimeException FAILURE = new IllegalStateException();

  public static int run(int seed) {
    int[] removed = {seed * 9};
    synchronized (removed) {
      try {
        return Deopt.throughNative(() -> Deopt.throughNative(ExceptionThroughNative::fail) + 1);
      } catch (IllegalStateException expected) {
        return removed[0];
      }
    }
  }

  static int fail() {
    Deopt.here();
    throw FAILURE;
  }
}
