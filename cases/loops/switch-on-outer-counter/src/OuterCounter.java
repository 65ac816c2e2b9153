// Holds an inner loop that is peeled, then unswitched on a switch over the outer counter.
// A broken VM repeats the peeled store at a predicate's trap, or crashes. JDK 11.0.1 does both.

public class OuterCounter {
  static int count = 51;

  public static int storing(int step) {
    for (int i = 0; i < 6; i++) {
      int left = 8;
      while (--left > 0) {
        count += step;
        switch (i * 4 + 38) {
          case 45:
          case 53:
          case 60:
            break;
          default:
            count ^= 1;
        }
      }
    }
    return count;
  }

  public static int bare(int mask) {
    for (int i = 0; i < 9; i++) {
      int left = 7;
      while (--left > 0) {
        switch (i * 4 + 34) {
          case 40:
          case 55:
          case 68:
            break;
          default:
            count ^= mask;
        }
      }
    }
    return count;
  }
}
