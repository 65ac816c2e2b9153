package deoptcheck.driver;

/** Tells the harness the arguments of a method's 1st, 2nd, 4th, 8th and so on call. */
public final class Samples {
  /** By the method's number. The harness sets it. */
  private static int[] calls;

  private Samples() {}

  /** The receiver, if there is one, comes first. */
  public static void add(int method, Object[] arguments) {
    int[] counts = calls;
    if (counts != null && Integer.bitCount(++counts[method]) == 1) {
      report(method, arguments);
    }
  }

  private static native void report(int method, Object[] arguments);
}
