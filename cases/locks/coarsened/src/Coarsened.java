// Holds a lock that the compiler kept across the gap between two blocks on the same object.
// A broken VM counts the merged lock twice or not at all, and ends with it held or throws.

import deoptcheck.Deopt;

public class Coarsened {
  static final Coarsened SHARED = new Coarsened();
  int value = 1;

  public static int run(int seed) {
    Coarsened shared = SHARED;
    synchronized (shared) {
      shared.value += seed;
    }
    synchronized (shared) {
      shared.value *= 3;
      Deopt.here();
    }
    synchronized (shared) {
      shared.value -= 2;
    }
    return Thread.holdsLock(shared) ? -1 : shared.value;
  }
}
