package deoptcheck.Java.sun.hotspot;

import deoptcheck.driver.WhiteBoxNatives;

/** The same as its namesake, for the JDKs before 17. */
final class WhiteBox extends WhiteBoxNatives {
  private static native void registerNatives();
}
