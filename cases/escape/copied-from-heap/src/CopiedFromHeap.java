// Holds a removed object filled from heap memory that has been overwritten since.
// A broken VM keeps the load in place of its value, and reads the new contents.

import deoptcheck.Deopt;

public class CopiedFromHeap {
  static long level = 250;
  int element;
  long field;

  public static long[] run(int[] source) {
    CopiedFromHeap copy = new CopiedFromHeap();
    copy.element = source[1];
    copy.field = level;
    source[1] = -1;
    level = -2;
    Deopt.here();
    return new long[] {copy.element, copy.field, source[1], level};
  }
}
