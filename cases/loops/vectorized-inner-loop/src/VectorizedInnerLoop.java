// Holds an outer loop's state between runs of an inner loop that is unrolled and vectorized.
// A broken VM repeats or skips a run, or clobbers a value that shares a vector register.

public class VectorizedInnerLoop {
  static final int[] CELLS = new int[131];

  public static double run(int seed) {
    double total = 0.5;
    int state = 0;
    do {
      for (int i = 0; i < CELLS.length; i++) {
        CELLS[i] = CELLS[i] * seed + state;
      }
      total += CELLS[state] + (double) CELLS[130];
      state = (state * 5 + 1) & 63;
    } while (state != 0);
    return total;
  }
}
