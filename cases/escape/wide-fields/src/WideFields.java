// Holds a removed object with long and double fields, each of which takes two debug entries.
// A broken VM restores half of one, or reads every later field one entry off.

import deoptcheck.Deopt;

public class WideFields {
  long first;
  double ratio;
  int between;
  long last;

  public static long[] run(long seed, double real) {
    WideFields o = new WideFields();
    o.first = seed * 3;
    o.ratio = real / 7;
    o.between = (int) seed;
    o.last = seed >>> 9;
    Deopt.here();
    return new long[] {o.first, Double.doubleToRawLongBits(o.ratio), o.between, o.last};
  }
}
