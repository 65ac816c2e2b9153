// Holds a removed object whose boolean, byte, char and short fields are packed side by side.
// A broken VM writes a whole word for a narrow field, and so overwrites its neighbours.

import deoptcheck.Deopt;

public class NarrowFields {
  boolean flag;
  byte low;
  byte high;
  char letter;
  short count;

  public static int[] run(int seed) {
    NarrowFields o = new NarrowFields();
    o.flag = seed < 0;
    o.low = (byte) (seed | 0x80);
    o.high = (byte) (seed >> 8);
    o.letter = (char) (seed | 0x8000);
    o.count = (short) (seed >> 6);
    Deopt.here();
    return new int[] {o.flag ? 1 : 0, o.low, o.high, o.letter, o.count};
  }
}
