// Holds an int, a long, a float and a double on the operand stack, as a call's first arguments.
// A broken VM rebuilds the stack in the wrong order, or one slot short for each wide value.

import deoptcheck.Deopt;

public class Primitives {
  public static long[] run(int i, long j, float f, double d) {
    return collect(i * 3, j + i, f * i, d * i, (byte) j, (char) i, (short) j, i < 0, stop(i));
  }

  static int stop(int value) {
    Deopt.here();
    return value + 1;
  }

  static long[] collect(
      int i, long j, float f, double d, byte b, char c, short s, boolean z, int last) {
    return new long[] {i, j, (long) (f * 8), (long) (d * 8), b, c, s, z ? 1 : 0, last};
  }
}
