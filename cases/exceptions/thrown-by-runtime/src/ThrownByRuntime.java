// Holds a frame inside the VM's own allocation routine as that throws for a negative size.
// A broken VM retries with the exception pending, or repeats the side effect before it.

import deoptcheck.Deopt;

public class ThrownByRuntime {
  static int attempts;

  public static int run(int size, int seed) {
    int[] removed = {seed};
    try {
      return new long[++attempts][size].length;
    } catch (NegativeArraySizeException expected) {
      Deopt.here();
      return removed[0] * 10 + attempts;
    }
  }
}
