// Holds a dead slot that is a reference on one way into a loop and half of a long on the other.
// A broken VM loads it as a reference at the loop's entry, or lets it displace the live locals.

import deoptcheck.Deopt;

public class OsrMixedSlot {
  public static long run(int seed) {
    long total;
    if (seed < 0) {
      String text = "negative";
      total = text.length();
    } else {
      long wide = seed * 0x123456789L;
      total = wide >> 3;
    }
    int state = 0;
    do {
      total = total * 31 + state;
      state = (state * 5 + 1) & 4095;
    } while (state != 0);
    Deopt.here();
    return total + seed;
  }
}
