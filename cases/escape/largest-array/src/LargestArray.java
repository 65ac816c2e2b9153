// Holds a sparsely written array of 64 ints, the longest that HotSpot removes by default.
// A broken VM loses count among the unwritten elements, and misplaces the late ones.

import deoptcheck.Deopt;

public class LargestArray {
  public static long[] run(int seed) {
    int[] cells = new int[64];
    cells[0] = seed;
    cells[31] = seed * -0x10001;
    cells[32] = seed + 5;
    cells[63] = seed << 20;
    Deopt.here();
    return new long[] {cells[0], cells[31], cells[32], cells[63]};
  }
}
