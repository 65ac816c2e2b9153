// Holds four inlined frames in one physical frame, each with its own locals and operands.
// A broken VM builds too few frames, or gives one the values or the position of another.

import deoptcheck.Deopt;

public class InlinedChain {
  static int order;

  public static long run(int seed) {
    int own = seed * 3;
    return (own - second(seed + 1L)) * 31 + own + 1000000L * order;
  }

  static long second(long seed) {
    double own = seed * 0.25;
    order = order * 10 + 1;
    return (long) (third((int) seed, own) * own);
  }

  static float third(int seed, double scale) {
    long own = seed * 11L;
    order = order * 10 + 2;
    return own - fourth(seed) * (float) scale;
  }

  static int fourth(int seed) {
    int own = seed ^ 0x55;
    Deopt.here();
    order = order * 10 + 3;
    return own;
  }
}
