// Holds a field and an element that a loop updates in each round, and might keep in registers.
// A broken VM delays the stores past the safepoint, so the interpreter goes on from stale values.

public class SunkStore {
  static long level = 1;
  static final short[] LAST = {0};

  public static long run(int seed) {
    int state = 0;
    do {
      level = level * seed + LAST[0];
      LAST[0] += state;
      state = (state * 5 + 1) & 4095;
    } while (state != 0);
    return level + LAST[0];
  }
}
