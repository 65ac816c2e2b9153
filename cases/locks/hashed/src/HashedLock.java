// Holds a locked object whose header, with its identity hash, may be parked in the frame.
// A broken VM does not move the parked header with the lock, so the hash changes.

import deoptcheck.Deopt;

public class HashedLock {
  static Object published;

  public static boolean[] run(int seed) {
    Object lock = new int[seed];
    published = lock;
    int hash = System.identityHashCode(lock);
    boolean sameInside;
    synchronized (lock) {
      Deopt.here();
      sameInside = System.identityHashCode(lock) == hash;
    }
    return new boolean[] {sameInside, System.identityHashCode(lock) == hash};
  }
}
