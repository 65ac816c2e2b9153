// A new array, or null, is in the return register while the caller's objects are reallocated.
// A broken VM does not save the result around those allocations, and returns one of them.

import deoptcheck.Deopt;

public class ReferenceResult {
  public static int[] run(int seed) {
    int[] removed = {seed + 1, seed + 2};
    int[] result = produce(seed);
    return new int[] {result == null ? -1 : result[0], removed[0], removed[1]};
  }

  static int[] produce(int seed) {
    Deopt.here();
    return seed == 0 ? null : new int[] {seed * 2};
  }
}
