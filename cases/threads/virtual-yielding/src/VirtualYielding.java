// Holds an eliminated lock and a removed array in a virtual thread that yields within its loop.
// A broken VM loses one if the frame is copied to or from the heap while it awaits deoptimization.

public class VirtualYielding {
  public static long[] run(int seed) throws InterruptedException {
    long[] results = new long[2];
    Thread other = Thread.startVirtualThread(() -> results[1] = spin(-seed));
    results[0] = spin(seed);
    other.join();
    return results;
  }

  static long spin(int seed) {
    long[] removed = {seed};
    int state = 0;
    synchronized (removed) {
      do {
        removed[0] = removed[0] * 31 + state;
        if (state < 8 && Thread.currentThread().isVirtual()) {
          Thread.yield();
        }
        state = (state * 5 + 1) & 32767;
      } while (state != 0);
    }
    return removed[0];
  }
}
