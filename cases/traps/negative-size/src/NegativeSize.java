// Holds the arguments of Arrays.copyOf, an intrinsic that traps on a negative length.
// A broken VM resumes after the call with no result, or evaluates the arguments again.

import java.util.Arrays;

public class NegativeSize {
  static final Object[] NAMES = {"ash", "elm"};

  public static int run(int[] counts, int length) {
    try {
      return Arrays.copyOf(NAMES, length * counts[0]++, Object[].class).length;
    } catch (NegativeArraySizeException expected) {
      return -counts[0];
    }
  }
}
