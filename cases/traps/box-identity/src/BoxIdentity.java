// Holds a box that only a branch never taken needs, of a value within the cache.
// A broken VM makes a new box at the trap, which is not the one that valueOf gives.

public class BoxIdentity {
  public static int run(int seed) {
    Integer box = seed;
    if (seed < 0) {
      return box == Integer.valueOf(seed) ? box : 0;
    }
    return seed;
  }
}
