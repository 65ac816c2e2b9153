// Holds an element read before an overlapping arraycopy, which must take effect exactly once.
// A broken VM repeats the copy and shifts twice, or reads the element after it.

import deoptcheck.Deopt;

public class OverlappingCopy {
  public static int[] run(int[] cells) {
    int last = cells[4];
    System.arraycopy(cells, 0, cells, 1, 4);
    Deopt.here();
    cells[0] = last * 10;
    return cells;
  }
}
