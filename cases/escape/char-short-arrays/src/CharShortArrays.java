// Holds a removed char array and a removed short array, with top bits set.
// A broken VM uses the wrong element size, or stores the high half of each value.

import deoptcheck.Deopt;

public class CharShortArrays {
  public static int[] run(int seed) {
    char[] chars = {(char) seed, '\uffee', (char) (seed >> 16)};
    short[] shorts = {(short) (seed >> 4), (short) seed, Short.MIN_VALUE};
    Deopt.here();
    return new int[] {chars[0], chars[1], chars[2], shorts[0], shorts[1], shorts[2]};
  }
}
