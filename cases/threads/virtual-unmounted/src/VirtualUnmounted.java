// Holds a removed array in a compiled frame that lies in the heap, as its virtual thread is parked.
// A broken VM damages the frame when it deoptimizes it on the way back to a carrier's stack.

import deoptcheck.Deopt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class VirtualUnmounted {
  public static long run(int seed) throws InterruptedException {
    CountDownLatch released = new CountDownLatch(1);
    long[] result = new long[1];
    Thread other = Thread.startVirtualThread(() -> result[0] = await(seed, released));
    while (other.getState() != Thread.State.WAITING && other.isAlive()) {
      LockSupport.parkNanos(20000);
    }
    Deopt.here();
    released.countDown();
    other.join();
    return result[0] + seed;
  }

  static long await(int seed, CountDownLatch released) {
    long[] removed = {seed * 0x100000001L, seed + 1};
    double real = seed / 4.0;
    try {
      released.await();
    } catch (InterruptedException e) {
      return -1;
    }
    return removed[0] * removed[1] + (long) (real * 100);
  }
}
