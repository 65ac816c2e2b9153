// A long is in the return register as its caller is deoptimized, with another on the stack.
// A broken VM keeps only the low half, or pushes one slot in place of two.

import deoptcheck.Deopt;

public class LongResult {
  public static long run(long seed) {
    return (seed >>> 3) - produce(seed);
  }

  static long produce(long seed) {
    Deopt.here();
    return seed * -7;
  }
}
