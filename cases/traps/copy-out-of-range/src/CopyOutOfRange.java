// Holds the five arguments of an arraycopy whose bounds test, made before the allocation, fails.
// A broken VM throws with no destination allocated, or counts the attempt twice.

public class CopyOutOfRange {
  static int attempts;
  // The destination escapes: JDK-8370416 affects those that do not.
  static int[] published;

  public static int[] run(int[] source, int from) {
    attempts++;
    int[] copy = new int[source.length - 1];
    try {
      System.arraycopy(source, from, copy, 0, 2);
    } catch (IndexOutOfBoundsException expected) {
      copy[2] = -attempts;
    }
    published = copy;
    return copy;
  }
}
