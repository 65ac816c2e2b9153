// Holds a removed iterator of the class library between two steps.
// A broken VM resets its cursor, so that an element repeats, or loses its link to the list.

import deoptcheck.Deopt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class RemovedIterator {
  static final List<Integer> WEIGHTS = new ArrayList<>(Arrays.asList(100, 10, 1));

  public static int run(int[] digits) {
    int total = 0;
    int index = 0;
    for (int weight : WEIGHTS) {
      Deopt.here();
      total += weight * digits[index++];
    }
    return total;
  }
}
