// Holds a frame at a throwing call that is the last bytecode of its try block.
// A broken VM raises the exception at the next bytecode, outside the block, and misses the handler.

import deoptcheck.Deopt;

public class TryBoundaries {
  static final RuntimeException FAILURE = new IllegalStateException();

  public static int run(int seed) {
    try {
      fail();
    } catch (IllegalStateException first) {
      seed = seed * 10 + 1;
    }
    try {
      seed = seed * 10 + 2;
      fail();
    } catch (IllegalStateException second) {
      seed = seed * 10 + 3;
    }
    return seed;
  }

  static void fail() {
    Deopt.here();
    throw FAILURE;
  }
}
