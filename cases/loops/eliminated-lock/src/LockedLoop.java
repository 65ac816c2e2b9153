// Holds an eliminated lock at the safepoint of a loop in an inlined synchronized method.
// A broken VM takes such locks again only at calls and traps, so the return throws.

public class LockedLoop {
  long total;

  public static long run(int seed) {
    return seed - new LockedLoop().spin(seed);
  }

  synchronized long spin(int seed) {
    int state = 0;
    do {
      total = total * 7 + (state ^ seed);
      state = (state * 5 + 1) & 4095;
    } while (state != 0);
    return total;
  }
}
