// Holds a real lock, an eliminated one inside it, and another real one inside that.
// A broken VM rebuilds the monitors out of order, and releases the wrong object at an exit.

import deoptcheck.Deopt;

public class RealAndEliminated {
  static final Object OUTER = new Object();
  static final Object INNER = new Object();

  public static int run(int seed) {
    int[] removed = {seed};
    synchronized (OUTER) {
      synchronized (removed) {
        synchronized (INNER) {
          Deopt.here();
        }
        removed[0] = removed[0] * 100 + held();
      }
    }
    return removed[0] * 100 + held();
  }

  static int held() {
    return (Thread.holdsLock(OUTER) ? 10 : 0) + (Thread.holdsLock(INNER) ? 1 : 0);
  }
}
