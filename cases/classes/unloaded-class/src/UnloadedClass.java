// Holds a partial sum at the allocation of a class that was not loaded at compile time.
// A broken VM steps over the allocation, or loses the operands beneath it.

public class UnloadedClass {
  static final class Rare {
    final long value;

    Rare(long value) {
      this.value = value;
    }
  }

  public static long run(int seed) {
    // The case warms up so little that the compiler keeps both sides of the test.
    return seed * 0x100000001L - (seed < 0 ? new Rare(seed * 7L).value : seed);
  }
}
