// Holds a loop whose first store comes before an invariant null check that was moved above it.
// A broken VM throws without that store, or with it made twice.

public class HoistedNullCheck {
  static int visits;

  public static int run(int[] weights, int rounds) {
    int total = 0;
    try {
      for (int i = 0; i < rounds; i++) {
        visits += 7;
        total += weights[0] * i;
      }
    } catch (NullPointerException expected) {
      total--;
    }
    return total * 1000 + visits;
  }
}
