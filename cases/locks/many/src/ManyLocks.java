// Holds eleven locks in a chain of frames, more than fit in a thread's stack of light locks.
// A broken VM overruns that stack while it takes the eliminated ones again.

import deoptcheck.Deopt;

public class ManyLocks {
  static final Object[] LOCKS = {new int[0], new int[0], new int[0], new int[0], new int[0],
      new int[0], new int[0], new int[0], new int[0]};

  public static int run(int seed) {
    int[] removed = {seed};
    synchronized (removed) {
      return descend(0) * 10 + removed[0];
    }
  }

  static int descend(int depth) {
    if (depth == LOCKS.length) {
      synchronized (new Object()) {
        Deopt.here();
        return 0;
      }
    }
    synchronized (LOCKS[depth]) {
      return descend(depth + 1) * 2 + (Thread.holdsLock(LOCKS[depth]) ? 1 : 0);
    }
  }
}
