// Holds floats and doubles that are ordinary, subnormal, infinite and negative zero.
// A broken VM converts between the two widths, flushes a subnormal or loses the sign of zero.

import deoptcheck.Deopt;

public class FloatingPoint {
  public static double[] run(float f, double d) {
    float third = f / 7;
    double tiny = Double.MIN_NORMAL * d;
    float tinyFloat = Float.MIN_NORMAL / f;
    double zero = d * 0;
    float infinite = Float.MAX_VALUE * f;
    double nan = infinite * zero;
    Deopt.here();
    return new double[] {f, d, third, tiny, tinyFloat, zero, infinite, nan};
  }
}
