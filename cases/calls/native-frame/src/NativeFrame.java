// Holds a removed array in a compiled frame below a JNI frame, and a long in one above it.
// A broken VM stops its walk at the native frame, or damages that frame's result.

import deoptcheck.Deopt;

public class NativeFrame {
  public static long run(int seed) {
    long[] removed = {seed * 0x100000001L};
    return removed[0] - Deopt.throughNative(() -> above(seed)) + removed[0];
  }

  static int above(int seed) {
    long wide = (long) seed << 35;
    Deopt.here();
    return (int) (wide >> 33) + seed;
  }
}
