// Holds ten activations of one method, some physical and some inlined into themselves.
// A broken VM deoptimizes only the top one, or mixes up the locals of two depths.

import deoptcheck.Deopt;

public class Recursion {
  public static long run(int depth, long seed) {
    long own = seed * 31 + depth;
    if (depth == 0) {
      Deopt.here();
      return own;
    }
    return run(depth - 1, own) * 3 - own;
  }
}
