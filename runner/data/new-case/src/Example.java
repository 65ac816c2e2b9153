// Holds a running total in an object that the optimizer removes.
// A broken VM gives the object a wrong total when it has to make it after all.

import deoptcheck.Deopt;

public class Example {
  long total;

  public static long sum(int n) {
    Example box = new Example();
    for (int i = 1; i <= n; i++) {
      box.total += i;
    }
    Deopt.here();
    if (n < 0) {
      throw new IllegalArgumentException();
    }
    return box.total;
  }
}
