// Holds a count in an object that the optimizer removes.
// A broken VM loses the count when it has to make the object after all.

import deoptcheck.Deopt;

public class Counter {
  int count;

  public static int twice(int n) {
    Counter counter = new Counter();
    counter.count = n;
    Deopt.here();
    return counter.count + n;
  }
}
