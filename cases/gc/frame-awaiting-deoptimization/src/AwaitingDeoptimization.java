// Holds the only references to young objects in a frame that is marked but not yet rebuilt.
// A broken VM does not update them when a collection moves the objects in the meantime.

import deoptcheck.Deopt;

public class AwaitingDeoptimization {
  static int[] published;

  public static int run(int seed) {
    int[] first = published = new int[] {seed, seed * 3};
    int[] second = published = new int[] {seed * 5};
    published = null;
    collect();
    return (first[0] * 100 + first[1]) * 100 + second[0];
  }

  static void collect() {
    Deopt.here();
    System.gc();
  }
}
