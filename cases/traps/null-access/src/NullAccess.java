// Holds a store already made and one not yet made, around the first access through null.
// A broken VM repeats the first, or lets the second happen before the exception.

public class NullAccess {
  static int before;
  static int after;

  public static int run(int[] cells, int seed) {
    int[] removed = {seed};
    try {
      before += seed;
      removed[0] += cells.length;
      after += seed;
    } catch (NullPointerException expected) {
      removed[0] *= -1;
    }
    return removed[0] * 10000 + before * 100 + after;
  }
}
