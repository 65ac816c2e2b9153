// Holds a store at the head of a loop that is peeled, then unswitched on a test that now traps.
// A broken VM resumes at the loop's entry after the peeled store, and so makes it twice.

public class PeeledStore {
  static int level;

  public static int run(int rounds, int mode) {
    while (--rounds > 0) {
      level += 11;
      if (mode == 1) {
        level ^= rounds;
      } else if (mode == 2) {
        level *= 3;
      }
    }
    return level;
  }
}
