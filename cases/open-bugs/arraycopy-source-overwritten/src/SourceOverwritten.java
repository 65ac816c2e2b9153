// Holds a removed arraycopy destination at a trap, after its source has been overwritten.
// A broken VM rebuilds it from the source as it is now: JDK-8370416, in JDK 9 to 25.

public class SourceOverwritten {
  public static int run(int[] source, int update) {
    int[] saved = new int[10];
    System.arraycopy(source, 1, saved, 0, 10);
    source[3] = update;
    if (update < 0) {
      return saved[2] * 1000 + saved[9];
    }
    return saved[0];
  }
}
