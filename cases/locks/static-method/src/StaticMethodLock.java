// Holds the lock of a class, taken on entry to a static synchronized method with its own frame.
// A broken VM loses it in the move to the interpreter's frame, or keeps it after the return.

import deoptcheck.Deopt;

public class StaticMethodLock {
  public static long[] run(int seed) {
    return new long[] {guarded(seed), Thread.holdsLock(StaticMethodLock.class) ? 1 : 0};
  }

  static synchronized long guarded(int seed) {
    long wide = seed * 0x100000001L;
    Deopt.here();
    return Thread.holdsLock(StaticMethodLock.class) ? wide : -1;
  }
}
