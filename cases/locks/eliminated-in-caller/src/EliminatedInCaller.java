// Holds the eliminated lock of an object that a callee, in a frame of its own, was given.
// A broken VM relocks only in the top frame, and misses the caller's when the callee returns.

import deoptcheck.Deopt;

public class EliminatedInCaller {
  int value;

  public static int run(int seed) {
    EliminatedInCaller lock = new EliminatedInCaller();
    synchronized (lock) {
      lock.value = seed;
      return peek(lock) * 100 + lock.value;
    }
  }

  static int peek(EliminatedInCaller lock) {
    Deopt.here();
    return lock.value++;
  }
}
