// Holds an array, an index, a receiver and their old values on the stack, half way through +=.
// A broken VM evaluates the target again, and so sees the callee's stores or moves on an index.

import deoptcheck.Deopt;

public class CompoundAssignment {
  static final CompoundAssignment SHARED = new CompoundAssignment();
  double level = 0.5;

  public static long[] run(long[] cells, int index) {
    SHARED.level += cells[index++] += overwrite(cells);
    return new long[] {cells[0], cells[1], cells[2], index, (long) (SHARED.level * 2)};
  }

  static long overwrite(long[] cells) {
    cells[1] = -1000;
    SHARED.level = -1000;
    Deopt.here();
    return cells[2]++ << 32;
  }
}
