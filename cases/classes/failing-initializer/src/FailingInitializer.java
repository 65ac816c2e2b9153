// Holds a removed array at the first use of a class whose initializer throws.
// A broken VM loses the error or the array, or reads the field of the failed class.

public class FailingInitializer {
  static int zero;

  static final class Broken {
    static int value = 1 / zero;
  }

  public static int run(int seed) {
    int[] removed = {seed * 11};
    try {
      return seed < 0 ? Broken.value : removed[0];
    } catch (ExceptionInInitializerError | NoClassDefFoundError expected) {
      // The first use gives the one error, and every later use the other.
      return removed[0] - 1000;
    }
  }
}
