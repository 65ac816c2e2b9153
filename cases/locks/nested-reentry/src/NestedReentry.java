// Holds a shared object's lock twice; the compiler drops the inner one as redundant.
// A broken VM does not count the inner one again, so its exit releases the outer one too.

import deoptcheck.Deopt;

public class NestedReentry {
  static final Object LOCK = new Object();

  public static boolean[] run(int seed) {
    boolean between;
    synchronized (LOCK) {
      synchronized (LOCK) {
        Deopt.here();
        seed++;
      }
      between = Thread.holdsLock(LOCK);
    }
    return new boolean[] {between, Thread.holdsLock(LOCK), seed == 4};
  }
}
