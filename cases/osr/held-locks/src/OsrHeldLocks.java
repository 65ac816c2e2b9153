// Holds two locks that the interpreter took, handed to a compiled loop and gets back.
// A broken VM loses or reorders them in one of the two moves.

import deoptcheck.Deopt;

public class OsrHeldLocks {
  static final Object OUTER = new Object();

  public static long run(long total) {
    synchronized (OUTER) {
      synchronized (new Object()) {
        for (int i = 0; i < 3000; i++) {
          total = total * 31 + i;
          if (i == 2900) {
            Deopt.here();
          }
        }
      }
      total += Thread.holdsLock(OUTER) ? 1 : 0;
    }
    return Thread.holdsLock(OUTER) ? -1 : total;
  }
}
