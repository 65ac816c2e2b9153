// Waits on an object that it has locked twice, the second time with a lock that was eliminated.
// A broken VM, asked by a debugger during the wait, does not take that lock once the wait is over.

import deoptcheck.Deopt;

public class WaitingOnEliminated {
  static final Object SHARED = new Object();

  public static int run(int seed) throws InterruptedException {
    int[] removed = {seed};
    synchronized (SHARED) {
      synchronized (SHARED) {
        pause();
        Deopt.here();
        removed[0] *= 7;
      }
      if (!Thread.holdsLock(SHARED)) {
        return -1;
      }
    }
    return Thread.holdsLock(SHARED) ? -2 : removed[0];
  }

  static void pause() throws InterruptedException {
    SHARED.wait(1);
  }
}
