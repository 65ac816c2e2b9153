// Holds three neighbouring array stores whose range checks the compiler made as one, up front.
// A broken VM throws before the stores that are in range, or makes them twice.

public class RangeCheck {
  public static int[] run(int[] cells, int index) {
    try {
      cells[index] += 10;
      cells[index + 1] += 20;
      cells[index + 2] += 30;
    } catch (ArrayIndexOutOfBoundsException expected) {
      cells[0] = -index;
    }
    return cells;
  }
}
