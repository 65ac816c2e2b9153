// Holds a removed object, and a removed array that only a field of that object leads to.
// A broken VM rebuilds only what the locals name, and leaves the field null.

import deoptcheck.Deopt;

public class ReachedThroughField {
  long[] cells;
  int size;

  public static long run(int seed) {
    ReachedThroughField list = create(seed);
    Deopt.here();
    return list.cells[0] * 1000 + list.cells[1] * list.size;
  }

  static ReachedThroughField create(int seed) {
    ReachedThroughField list = new ReachedThroughField();
    list.cells = new long[] {seed * 7L, seed - 20L};
    list.size = 2;
    return list;
  }
}
