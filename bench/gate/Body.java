import deoptcheck.Deopt;

/** The body of each benchmark case. Copies differ in their name and their offset. */
public final class Body {
  private static final int OFFSET = 1;

  public static long run(int seed) {
    int[] cell = {seed + OFFSET};
    long wide = (long) seed * cell[0];
    Deopt.here();
    return wide + OFFSET;
  }
}
