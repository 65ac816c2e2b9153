// Holds a loop's sum and its counter just after the loop, in a frame that may have entered by OSR.
// A broken VM gives back the values that they had at the entry, not at the exit.

import deoptcheck.Deopt;

public class AfterLoop {
  public static long run(int rounds) {
    long sum = 0;
    int i = 0;
    for (; i < rounds; i++) {
      sum += i * 3L;
    }
    Deopt.here();
    return sum * 1000 + i;
  }
}
