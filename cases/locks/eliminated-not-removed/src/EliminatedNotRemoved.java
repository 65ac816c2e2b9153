// Holds the eliminated lock of an array that does not escape but, indexed freely, is allocated.
// A broken VM relocks only the objects that it has just reallocated.

import deoptcheck.Deopt;

public class EliminatedNotRemoved {
  public static int run(int index) {
    int[] cells = new int[4];
    synchronized (cells) {
      cells[index] = index * 21;
      Deopt.here();
      cells[index ^ 1] = 5;
    }
    return cells[2] * 10 + cells[3];
  }
}
