// Holds the operand of a loop's closing test, at the safepoint just before that backward branch.
// A broken VM resumes after the branch instead of at it, and so leaves the loop early.

public class BottomTest {
  public static long run(int seed) {
    long total = seed;
    int state = 0;
    // The state returns to 0 after 4096 steps. An ordinary counted loop would have no safepoint.
    do {
      total = total * 31 + state;
      state = (state * 5 + 1) & 4095;
    } while (state != 0);
    return total;
  }
}
