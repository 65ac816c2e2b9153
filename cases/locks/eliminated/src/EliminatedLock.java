// Holds the lock of a removed object, which compiled code never really took.
// A broken VM does not take it for the interpreter, whose monitorexit then throws.

import deoptcheck.Deopt;

public class EliminatedLock {
  int value;

  public static int run(int seed) {
    EliminatedLock lock = new EliminatedLock();
    synchronized (lock) {
      lock.value = seed * 3;
      Deopt.here();
      lock.value += seed;
    }
    return lock.value;
  }
}
