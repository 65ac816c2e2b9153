// Holds a long, then references, then a double in the same slots, next to a dead reference.
// A broken VM keeps a slot's earlier type, or lets a dead value shift the live ones.

import deoptcheck.Deopt;

public class ReusedSlots {
  public static long run(int seed, String name) {
    String dead = name;
    long total = dead.length();
    {
      long wide = seed * 0x100000001L;
      Deopt.here();
      total += wide;
    }
    {
      String text = name;
      int[] cell = {seed};
      Deopt.here();
      total = total * 31 + text.length() * cell[0];
    }
    {
      double real = seed / 4.0;
      Deopt.here();
      total = total * 31 + (long) (real * 100);
    }
    return total;
  }
}
