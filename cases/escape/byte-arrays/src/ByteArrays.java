// Holds a removed byte array of odd length and a removed boolean array.
// A broken VM writes elements wider than a byte, or packs the wrong bytes of each value.

import deoptcheck.Deopt;

public class ByteArrays {
  public static int[] run(int seed) {
    byte[] bytes = {(byte) seed, (byte) (seed >> 8), 0, (byte) (seed >> 16), (byte) (seed >> 24)};
    boolean[] flags = {seed < 0, false, true};
    Deopt.here();
    boolean asWritten = flags[0] & !flags[1] & flags[2];
    return new int[] {bytes[0], bytes[1], bytes[2], bytes[3], bytes[4], asWritten ? 1 : 0};
  }
}
