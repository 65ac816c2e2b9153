// Holds a compiled loop's frame as an exception heads for a handler that is outside the loop.
// A broken VM finds no handler there, or enters it with the locals from the loop's entry.

import deoptcheck.Deopt;

public class OsrExitByException {
  static final RuntimeException FAILURE = new IllegalStateException();

  public static long run(long total) {
    int i = 0;
    try {
      while (true) {
        total = total * 31 + i;
        if (++i == 3000) {
          fail();
        }
      }
    } catch (IllegalStateException expected) {
      return total - i;
    }
  }

  static void fail() {
    Deopt.here();
    throw FAILURE;
  }
}
