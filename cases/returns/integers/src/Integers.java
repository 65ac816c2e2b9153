// A boolean, byte, char, short or int is in the return register as its caller is deoptimized.
// A broken VM clobbers the register, or resumes at the entry for another result type.

import deoptcheck.Deopt;

public class Integers {
  public static int[] run(int seed) {
    return new int[] {
        asBoolean(seed) ? 1 : 0, asByte(seed), asChar(seed), asShort(seed), asInt(seed)};
  }

  static boolean asBoolean(int seed) {
    Deopt.here();
    return seed < 0;
  }

  static byte asByte(int seed) {
    Deopt.here();
    return (byte) seed;
  }

  static char asChar(int seed) {
    Deopt.here();
    return (char) seed;
  }

  static short asShort(int seed) {
    Deopt.here();
    return (short) seed;
  }

  static int asInt(int seed) {
    Deopt.here();
    return seed * 3;
  }
}
