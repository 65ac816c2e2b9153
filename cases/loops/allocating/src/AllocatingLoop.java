// Holds a frame that may be stopped inside the VM's routine for a two-dimensional allocation.
// A broken VM loses the new array on the way back, or allocates again with the sizes popped.

public class AllocatingLoop {
  static int rounds;
  static long[][] published;

  public static long run(int rows) {
    long total = 0;
    int state = 0;
    do {
      long[][] grid = new long[rows][1 + (rounds++ & 3)];
      published = grid;
      total = total * 31 + grid.length * grid[1].length + state;
      state = (state * 5 + 1) & 255;
    } while (state != 0);
    return total;
  }
}
