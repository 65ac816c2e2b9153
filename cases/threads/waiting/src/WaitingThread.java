// Holds a lock twice over in a thread that has given it up to wait; the inner one is eliminated.
// A broken VM takes the inner lock from its present owner, or wakes the thread with a wrong count.

import deoptcheck.Deopt;

public class WaitingThread {
  int stage;
  long result;

  public static long run(int seed) throws InterruptedException {
    WaitingThread box = new WaitingThread();
    Thread other = new Thread(() -> box.await(seed));
    synchronized (box) {
      other.start();
      while (box.stage == 0) {
        box.wait();
      }
      Deopt.here();
      box.stage = 2;
      box.notifyAll();
    }
    other.join();
    return box.result;
  }

  void await(int seed) {
    long wide = seed * 0x100000001L;
    synchronized (this) {
      boolean woken = pause();
      result = woken && Thread.holdsLock(this) ? wide + stage : -1;
    }
  }

  // A method of its own: HotSpot does not compile one that nests two blocks on the same local.
  synchronized boolean pause() {
    stage = 1;
    notifyAll();
    try {
      while (stage == 1) {
        wait();
      }
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }
}
