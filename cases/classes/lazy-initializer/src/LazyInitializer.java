// Holds a value read before a class's initializer runs for the first time and changes its source.
// A broken VM reads the field again afterwards, or uses the class without initializing it.

public class LazyInitializer {
  static int shared = 5;

  static final class Lazy {
    static int value = shared *= 20;
  }

  public static int run(int seed) {
    // The case warms up so little that the compiler keeps both sides of the test.
    return shared * 100000 + (seed < 0 ? Lazy.value : seed) * 10 + seed;
  }
}
