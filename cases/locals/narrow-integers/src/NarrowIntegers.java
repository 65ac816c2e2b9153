// Holds a boolean, a byte, a char, a short and an int in locals, with their top bits set.
// A broken VM swaps slots, or extends a narrow value with the wrong sign.

import deoptcheck.Deopt;

public class NarrowIntegers {
  public static int[] run(int seed, boolean flag, char letter) {
    boolean z = flag ^ (seed > 0);
    byte b = (byte) (seed | 0x80);
    char c = (char) (letter - seed % 7);
    short s = (short) (seed | 0x8000);
    int i = seed * 31;
    Deopt.here();
    return new int[] {z ? 1 : 0, b, c, s, i, letter};
  }
}
