/** Deoptimizes one compiled frame over and over, with no proof, and prints how often a second. */
public final class BareToggle {
  private static native void setTracing(boolean on);

  /** The timed loop is native, so that the body is the only compiled frame. */
  private static native void callRepeatedly(int calls);

  private static boolean armed;

  private static void here() {
    if (armed) {
      setTracing(true);
    }
  }

  static long body(int seed) {
    int[] cell = {seed + 1};
    long wide = (long) seed * cell[0];
    here();
    return wide + 1;
  }

  public static void main(String[] args) {
    int firings = Integer.parseInt(args[0]);
    for (int round = 0; round < 10; round++) {
      armed = false;
      callRepeatedly(5000);
      armed = true;
      callRepeatedly(100);
    }
    long start = System.nanoTime();
    callRepeatedly(firings);
    System.out.println(Math.round(firings * 1e9 / (System.nanoTime() - start)));
  }
}
