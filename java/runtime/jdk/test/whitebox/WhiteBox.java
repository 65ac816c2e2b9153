package jdk.test.whitebox;

import deoptcheck.driver.WhiteBoxNatives;

/** The name under which HotSpot offers WhiteBox from JDK 17. */
final class WhiteBox extends WhiteBoxNatives {
  private static native void registerNatives();
}
