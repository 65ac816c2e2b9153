// Holds arguments in registers and on the stack at entry barriers that a collection has armed.
// A broken VM that turns such a call away from its code makes it again with other arguments.

import deoptcheck.Deopt;

public class EntryBarrier {
  public static double run(int seed) {
    double sum = 0;
    for (int round = 0; round < 2; round++) {
      System.gc();
      sum += first(seed, seed * 0x100000001L, seed / 4.0, new int[] {round + 1});
    }
    Deopt.here();
    return sum;
  }

  static double first(int a, long b, double c, int[] d) {
    return second(a, b, c, d, a + 1, b + 1, 1.5f) + a;
  }

  static double second(int a, long b, double c, int[] d, int e, long f, float g) {
    return third(a, b, c, d, e, f, g, a * 7, d) + b;
  }

  static double third(int a, long b, double c, int[] d, int e, long f, float g, int h, int[] i) {
    return fourth(c, g) + a + b + d[0] * 3 + e * 5 + f * 7 + h * 11 + i[0] * 13;
  }

  static double fourth(double c, float g) {
    return fifth(g) * c;
  }

  static double fifth(float g) {
    return g * 3;
  }
}
