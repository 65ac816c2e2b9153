// Holds a long, a double and a removed array in a frame that an exception is about to enter.
// A broken VM drops the pending exception and resumes after the call, or loses those values.

import deoptcheck.Deopt;

public class ThrownByCallee {
  static final IllegalStateException FAILURE = new IllegalStateException();

  public static long run(int seed) {
    long wide = seed * 0x100000001L;
    double real = seed / 4.0;
    int[] removed = {seed + 2};
    try {
      return wide - fail();
    } catch (IllegalStateException e) {
      return e == FAILURE ? wide + (long) (real * 100) * removed[0] : -1;
    }
  }

  static int fail() {
    Deopt.here();
    throw FAILURE;
  }
}
