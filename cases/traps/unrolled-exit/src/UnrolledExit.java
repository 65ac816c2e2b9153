// Holds the counter and the sums of an unrolled loop that is left early for the first time.
// A broken VM restores those of the first copy of the body, and not of the one that trapped.

public class UnrolledExit {
  static final int[] MARKS = new int[64];

  public static long run(int wanted) {
    long total = 0;
    int twice = 0;
    for (int i = 0; i < MARKS.length; i++) {
      total += ++MARKS[i] * i;
      if ((i ^ MARKS[i]) == wanted) {
        return total * 1000 + twice;
      }
      twice += 2;
    }
    return total;
  }
}
