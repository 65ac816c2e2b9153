package sun.hotspot;

import deoptcheck.driver.WhiteBoxNatives;

/** The name under which HotSpot offers WhiteBox before JDK 17. */
final class WhiteBox extends WhiteBoxNatives {
  private static native void registerNatives();
}
