// Holds one removed object at three points, with different field values at each.
// A broken VM describes it once, and restores the values of an earlier or a later point.

import deoptcheck.Deopt;

public class ChangingFields {
  long total;
  int steps;

  public static long run(int seed) {
    ChangingFields o = new ChangingFields();
    Deopt.here();
    o.total += seed;
    o.steps++;
    Deopt.here();
    o.total = o.total * 1000 + o.steps++;
    Deopt.here();
    return o.total * 10 + o.steps;
  }
}
