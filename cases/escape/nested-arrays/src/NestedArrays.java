// Holds a removed array of removed arrays, in which one row appears twice.
// A broken VM makes two copies of that row, so a store through one is not seen through the other.

import deoptcheck.Deopt;

public class NestedArrays {
  public static int[] run(int seed) {
    int[] shared = {seed, seed * 2};
    int[][] grid = {shared, {seed * 3}, shared};
    Deopt.here();
    grid[0][1] += 100;
    return new int[] {grid[2][0], grid[2][1], grid[1][0], shared[1]};
  }
}
