// Holds quiet NaNs that carry a payload, in a float and in a double.
// A broken VM moves them through arithmetic or a conversion, which changes their bits.

import deoptcheck.Deopt;

public class NanPayloads {
  public static long[] run(int payload) {
    float f = Float.intBitsToFloat(0xffc00000 | payload);
    double d = Double.longBitsToDouble(0x7ff8000000000000L | (long) payload << 29 | payload);
    Deopt.here();
    return new long[] {Float.floatToRawIntBits(f), Double.doubleToRawLongBits(d)};
  }
}
