package deoptcheck.driver;

/** Methods that leave compiled code in ways that HotSpot must write into its log. */
final class KnownFrames {
  private KnownFrames() {}

  /** Its code is discarded during the call. */
  static void discarded() {
    discardCaller();
  }

  /** It traps, since it is compiled before the class is loaded. */
  static Object trapping() {
    return new Unloaded();
  }

  private static native void discardCaller();

  private static final class Unloaded {
    Unloaded() {}
  }
}
