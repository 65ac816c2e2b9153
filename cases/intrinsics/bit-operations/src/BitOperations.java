// Holds the results of intrinsics that move bits between integer and floating-point registers.
// A broken VM folds the move away, and describes a value by its source's register and type.

import deoptcheck.Deopt;

public class BitOperations {
  public static long[] run(long bits, double real) {
    long raw = Double.doubleToRawLongBits(Math.sqrt(real));
    float single = Float.intBitsToFloat(Integer.reverseBytes((int) bits));
    int count = Long.bitCount(bits) * 100 + Long.numberOfLeadingZeros(bits >>> 9);
    short swapped = Short.reverseBytes((short) (bits >> 48));
    Deopt.here();
    return new long[] {raw, Float.floatToRawIntBits(single), count, swapped};
  }
}
