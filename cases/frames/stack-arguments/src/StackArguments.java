// Holds a callee with more arguments than argument registers, and its compiled caller.
// A broken VM misplaces the arguments, or does not grow the caller's frame for the new locals.

import deoptcheck.Deopt;

public class StackArguments {
  public static double run(int n, double x) {
    long kept = n * 1000003L;
    float f = (float) x;
    return kept
        - receive(n, x, n + 1L, f * 3, "seven", n + 2, x * 5, n + 3L, f * 7, n + 4, x * 9, n + 5L,
            f * 11, x * 13, f * 15, x * 17, n + 6)
        + n;
  }

  static double receive(int a, double b, long c, float d, String e, int f, double g, long h,
      float i, int j, double k, long l, float m, double n, float o, double p, int q) {
    long integers = ((((a * 16 + c) * 16 + f) * 16 + h) * 16 + j) * 16 + l;
    Deopt.here();
    double reals = ((((((b * 3 + d) * 3 + g) * 3 + i) * 3 + k) * 3 + m) * 3 + n) * 3 + o - p;
    return integers + reals + e.length() * (a + 2 * c + 3 * f + 5 * h + 7 * j + 11 * l + 13 * q);
  }
}
