// Holds two threads at safepoints of the same code, each with a removed array of its own.
// A broken VM shares its scratch state between them, so one gets the other's array.

public class IndependentLoops {
  public static long[] run(int seed) throws InterruptedException {
    long[] results = new long[2];
    Thread other = new Thread(() -> results[1] = spin(-seed));
    other.start();
    results[0] = spin(seed);
    other.join();
    return results;
  }

  static long spin(int seed) {
    long[] removed = {seed, 1};
    int state = 0;
    do {
      removed[0] = removed[0] * 31 + state;
      removed[1] += removed[0] >> 40;
      state = (state * 5 + 1) & 32767;
    } while (state != 0);
    return removed[0] ^ removed[1];
  }
}
