// Holds, twice over, a lock that a wait has turned into a full monitor.
// A broken VM gets its owner or its count wrong, so that notify throws or the lock stays held.

import deoptcheck.Deopt;

public class InflatedLock {
  static final Object LOCK = new Object();

  public static int run(int seed) {
    synchronized (LOCK) {
      try {
        // The interrupt ends the wait at once, but only after the lock has been inflated.
        Thread.currentThread().interrupt();
        LOCK.wait();
      } catch (InterruptedException expected) {
        seed *= 3;
      }
      synchronized (LOCK) {
        Deopt.here();
      }
      LOCK.notifyAll();
    }
    return Thread.holdsLock(LOCK) ? -1 : seed;
  }
}
