// Holds frames with no handler that fits while an exception passes through them.
// A broken VM swallows the exception, or enters a handler for another type.

import deoptcheck.Deopt;

public class Uncaught {
  public static int run(int seed) {
    try {
      return middle(seed) + 1;
    } catch (ArithmeticException wrongType) {
      return -1;
    }
  }

  static int middle(int seed) {
    return seed * fail();
  }

  static int fail() {
    Deopt.here();
    throw new UnsupportedOperationException();
  }
}
