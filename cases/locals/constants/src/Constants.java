// Holds constants of every kind, which live in the debug information and not in the frame.
// A broken VM decodes one wrongly: they are compressed, and wide ones take two entries.

import deoptcheck.Deopt;

public class Constants {
  public static long[] run(int seed) {
    int small = -1;
    int large = Integer.MIN_VALUE;
    long wide = 0x8123456789abcdefL;
    float f = -2.75f;
    double d = -Math.PI;
    String text = "constant";
    Class<?> type = Constants.class;
    Object nothing = null;
    Deopt.here();
    boolean sameObjects = text == "constant" & type == Constants.class & nothing == null;
    return new long[] {small * seed, large, wide, Float.floatToRawIntBits(f),
        Double.doubleToRawLongBits(d), sameObjects ? 1 : 0};
  }
}
