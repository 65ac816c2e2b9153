// Holds more ints, longs and doubles than there are registers, so the spill area is large.
// A broken VM reads a spill slot at the wrong offset and returns a neighbour's value.

import deoptcheck.Deopt;

public class ManyLiveValues {
  public static long run(int[] n, double[] x) {
    int a = n[0], b = n[1], c = n[2], d = n[3], e = n[4], f = n[5];
    int g = a * b, h = b * c, i = c * d, j = d * e, k = e * f, l = f * a;
    long m = (long) g << 33, o = (long) h << 34, p = (long) i << 35, q = (long) j << 36;
    double r = x[0], s = x[1], t = x[2], u = x[3], v = r * s, w = t * u;
    Deopt.here();
    long ints = fold(fold(fold(0, a, b, c, d), e, f, g, h), i, j, k, l);
    return fold(ints, m, o, p, q) + (long) (1024 * (r + 3 * s + 5 * t + 7 * u + 11 * v + 13 * w));
  }

  static long fold(long hash, long a, long b, long c, long d) {
    return (((hash * 31 + a) * 31 + b) * 31 + c) * 31 + d;
  }
}
