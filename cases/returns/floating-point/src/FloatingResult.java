// A float or a double is in its return register as a caller with a removed object is deoptimized.
// A broken VM lets the code that rebuilds the frame overwrite that register.

import deoptcheck.Deopt;

public class FloatingResult {
  public static double[] run(double seed) {
    double[] removed = {seed * 5, seed * 9};
    return new double[] {asFloat(seed), asDouble(seed), removed[0], removed[1]};
  }

  static float asFloat(double seed) {
    Deopt.here();
    return (float) seed * 3;
  }

  static double asDouble(double seed) {
    Deopt.here();
    return seed / 7;
  }
}
