// Holds a Long that a loop unboxes and boxes again in every round, so that no box need exist.
// A broken VM boxes the value of the round before, or of the round after.

public class BoxedCounter {
  public static long run(long seed) {
    Long total = seed;
    int state = 0;
    do {
      total = total * 31 + state;
      state = (state * 5 + 1) & 1023;
    } while (state != 0);
    return total;
  }
}
