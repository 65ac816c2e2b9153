// Holds a clone and its source, made after a copy of unknown length within one local array.
// A broken VM cannot order the loads and stores, and leaves it uncompiled, as JDK 11.0.1 does.

public class CloneAfterOwnCopy {
  static int count = 41;
  static long level = 93;

  public static long run(int a) {
    long[] moved = {a, level, 3, 4};
    System.arraycopy(moved, 2, moved, 0, count & 1);
    char[] source = {26, (char) a, 256, 128};
    char[] copy = source.clone();
    source[0] = (char) a;
    return source[0] + 3L * copy[0] + 5L * copy[1] + 7L * moved[0] + 11L * moved[1];
  }
}
