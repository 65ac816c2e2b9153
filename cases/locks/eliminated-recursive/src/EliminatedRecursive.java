// Holds one removed object's lock three times over, in two inlined frames.
// A broken VM takes it only once, so an outer exit finds it already free.

import deoptcheck.Deopt;

public class EliminatedRecursive {
  int value;

  public static int run(int seed) {
    EliminatedRecursive lock = new EliminatedRecursive();
    synchronized (lock) {
      lock.value = seed;
      lock.twice();
      Deopt.here();
      return lock.value + 1;
    }
  }

  synchronized void twice() {
    synchronized (this) {
      Deopt.here();
      value *= 10;
    }
  }
}
