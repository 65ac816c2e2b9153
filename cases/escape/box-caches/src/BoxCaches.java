// Holds boxes of values at the edges of the caches, where the language promises one object each.
// A broken VM allocates a new box in place of the cached one, so that == turns false.

public class BoxCaches {
  public static boolean[] run(int seed, boolean compares) {
    Integer i = seed;
    Short s = (short) seed;
    Byte b = (byte) seed;
    Character c = (char) (seed & 127);
    Long j = (long) seed;
    Boolean z = seed > 0;
    // A trap and not a call: C2 keeps a box whose identity is used after a call.
    if (!compares) {
      return null;
    }
    return new boolean[] {i == Integer.valueOf(seed), s == Short.valueOf((short) seed),
        b == Byte.valueOf((byte) seed), c == Character.valueOf((char) (seed & 127)),
        j == Long.valueOf(seed), z == Boolean.valueOf(seed > 0)};
  }
}
