// Holds eight rotating longs at a loop's safepoint, where they are in registers, not in the frame.
// A broken VM maps a saved register to the wrong value, or to the value of the next round.

public class ValuesInRegisters {
  public static long run(long a) {
    long b = 2, c = 3, d = 5, e = 7, f = 11, g = 13, h = 17;
    int state = 0;
    do {
      long next = a * 31 + h + state;
      a = b;
      b = c;
      c = d;
      d = e;
      e = f;
      f = g;
      g = h;
      h = next;
      state = (state * 5 + 1) & 4095;
    } while (state != 0);
    return a ^ b * 3 ^ c * 5 ^ d * 7 ^ e * 9 ^ f * 11 ^ g * 13 ^ h * 15;
  }
}
