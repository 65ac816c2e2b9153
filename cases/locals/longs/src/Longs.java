// Holds longs whose halves differ, with ints between them so that their slots are odd and even.
// A broken VM drops or swaps a half, or reads a long from the wrong one of its two slots.

import deoptcheck.Deopt;

public class Longs {
  public static long[] run(long seed, int step) {
    long high = seed << 32;
    int between = step * -3;
    long low = seed >>> 32;
    long widened = between;
    long extreme = Long.MIN_VALUE + step;
    Deopt.here();
    return new long[] {seed, high, between, low, widened, extreme};
  }
}
