// Holds a pending result, and then a pending exception, in the hidden local of a finally block.
// A broken VM takes that local for dead, or runs the block a second time.

import deoptcheck.Deopt;

public class FinallyBlock {
  static final RuntimeException FAILURE = new IllegalStateException();
  static int cleanups;

  public static long[] run(int seed) {
    long result = guarded(seed);
    try {
      guarded(-seed);
      return null;
    } catch (IllegalStateException e) {
      return new long[] {result, cleanups, e == FAILURE ? 1 : 0};
    }
  }

  static long guarded(long value) {
    try {
      if (value < 0) {
        throw FAILURE;
      }
      return value << 34;
    } finally {
      value = 0;
      cleanups++;
      Deopt.here();
    }
  }
}
