// Holds the state at a loop's entry, where a range check moved out of the loop fails.
// A broken VM throws at once, without the iterations that are in range, or repeats the prologue.

public class LoopPredicate {
  public static int[] run(int[] cells, int limit) {
    cells[0] += 100;
    try {
      for (int i = 0; i < limit; i++) {
        cells[i] += i * 10;
      }
    } catch (ArrayIndexOutOfBoundsException expected) {
      cells[1] = -cells[1];
    }
    return cells;
  }
}
