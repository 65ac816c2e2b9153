// Holds the counters of two nested loops, in code that was entered in the middle of the inner one.
// A broken VM restarts the inner loop, or restores the outer counter as it was at the entry.

import deoptcheck.Deopt;

public class OsrNestedLoops {
  public static long run(long total) {
    for (int row = 0; row < 40; row++) {
      for (int column = row; column < 100; column++) {
        total = total * 31 + row * column;
        if (row == 38 && column == 70) {
          Deopt.here();
        }
      }
      total ^= row;
    }
    return total;
  }
}
