// Holds a long and a removed array in a frame that has just caught a StackOverflowError.
// A broken VM leaves the stack guard off or the frame damaged, so a second overflow is fatal.

import deoptcheck.Deopt;

public class StackOverflow {
  static final int STACK_BYTES = 256 * 1024;

  public static long run(int seed) throws InterruptedException {
    long[] result = new long[1];
    Thread small = new Thread(null, () -> result[0] = overflowTwice(seed), "small", STACK_BYTES);
    small.start();
    small.join();
    return result[0];
  }

  static long overflowTwice(int seed) {
    long total = seed * 0x100000001L;
    int[] removed = {seed + 1, seed + 2};
    try {
      total += descend(seed);
    } catch (StackOverflowError expected) {
      total += removed[0];
    }
    Deopt.here();
    try {
      total += descend(seed);
    } catch (StackOverflowError expected) {
      total *= removed[1];
    }
    return total;
  }

  static long descend(long depth) {
    return descend(depth + 1) * 3 + depth;
  }
}
