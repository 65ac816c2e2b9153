// Holds three inlined frames with a handler each; the pending exception fits the middle one.
// A broken VM looks for the handler in the top or the bottom frame only.

import deoptcheck.Deopt;

public class InlinedHandlers {
  static final RuntimeException FAILURE = new IllegalArgumentException();

  public static int run(int seed) {
    try {
      return seed * 1000 + middle(seed + 1);
    } catch (RuntimeException outer) {
      return -1;
    }
  }

  static int middle(int seed) {
    try {
      return seed - inner(seed + 1);
    } catch (IllegalArgumentException fitting) {
      return seed * 11;
    }
  }

  static int inner(int seed) {
    try {
      return seed * fail();
    } catch (IllegalStateException other) {
      return -2;
    }
  }

  static int fail() {
    Deopt.here();
    throw FAILURE;
  }
}
