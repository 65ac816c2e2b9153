package deoptcheck.Java.jdk.test.whitebox;

import deoptcheck.driver.WhiteBoxNatives;

/**
 * From JDK 17, HotSpot offers WhiteBox to any class whose native's symbol ends as this one's does.
 * That leaves the usual name to a test's own WhiteBox.
 */
final class WhiteBox extends WhiteBoxNatives {
  private static native void registerNatives();
}
