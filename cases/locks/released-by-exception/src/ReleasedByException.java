// Holds a real and an eliminated lock while an exception is on its way out of both.
// A broken VM unwinds without taking the eliminated one, and throws another exception instead.

import deoptcheck.Deopt;

public class ReleasedByException {
  static final Object LOCK = new Object();
  static final IllegalStateException FAILURE = new IllegalStateException();
  int value;

  public static int run(int seed) {
    ReleasedByException removed = new ReleasedByException();
    try {
      removed.update(seed);
    } catch (IllegalStateException expected) {
      removed.value += 100;
    }
    return Thread.holdsLock(LOCK) ? -1 : removed.value;
  }

  synchronized void update(int seed) {
    synchronized (LOCK) {
      value = seed;
      fail();
    }
  }

  static void fail() {
    Deopt.here();
    throw FAILURE;
  }
}
