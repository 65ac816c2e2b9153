// Holds an object at a cast that has only ever seen one class, and now sees another or fails.
// A broken VM lets the cast pass unchecked, or throws for an object that fits.

public class FailedCast {
  static final Object[] VALUES = {17, 2500L, "text"};
  static int casts;

  public static int run(int kind) {
    try {
      casts++;
      return ((Number) VALUES[kind]).intValue() * 10 + casts;
    } catch (ClassCastException expected) {
      return -casts;
    }
  }
}
