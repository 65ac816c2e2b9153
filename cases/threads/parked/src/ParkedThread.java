// Holds a removed array in the compiled frame of a second thread, which is parked at the time.
// A broken VM deoptimizes only running threads, or damages the frame of one that is not.

import deoptcheck.Deopt;
import java.util.concurrent.CountDownLatch;

public class ParkedThread {
  public static long run(int seed) throws InterruptedException {
    CountDownLatch arrived = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    long[] result = new long[1];
    Thread other = new Thread(() -> result[0] = await(seed, arrived, released));
    other.start();
    arrived.await();
    Deopt.here();
    released.countDown();
    other.join();
    return result[0] + seed;
  }

  static long await(int seed, CountDownLatch arrived, CountDownLatch released) {
    long[] removed = {seed * 0x100000001L, seed + 1};
    arrived.countDown();
    try {
      released.await();
    } catch (InterruptedException e) {
      return -1;
    }
    return removed[0] * removed[1];
  }
}
