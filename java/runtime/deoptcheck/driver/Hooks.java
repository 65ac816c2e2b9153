package deoptcheck.driver;

import dalvik.annotation.optimization.NeverCompile;

/** Where instrumented code meets the harness, which sets the fields through JNI. */
public final class Hooks {
  /** The site of every {@code Deopt.here()}. Site 1 is the generated caller's. */
  public static final int HERE = 0;

  private static int armedSite = -1;

  /** A count that starts below 0 makes its site due when it comes to 0. */
  private static int[] visits;

  private static boolean reportsEachVisit;

  /** During a census: 0 for no limit. Once it has come down to 1, each hook throws. */
  private static int stepsLeft;

  private Hooks() {}

  /** Never inlined, so to a compiler each site is one opaque call that no object escapes to. */
  public static void at(int site) {
    int[] census = visits;
    if (site == armedSite) {
      atArmedSite();
    } else if (census != null) {
      if (stepsLeft > 0 && --stepsLeft == 0) {
        stepsLeft = 1;
        throw new Error("the call takes too long");
      }
      boolean isDue = census[site] != Integer.MAX_VALUE && ++census[site] == 0;
      if (isDue || reportsEachVisit) {
        atReportedSite(site, isDue);
      }
    }
  }

  // ART logs the native stack, which takes long, if it deoptimizes as a native method returns. So
  // the natives that may start a trace return to interpreted frames.

  @NeverCompile
  private static void atArmedSite() {
    visitArmedSite();
  }

  @NeverCompile
  private static void atReportedSite(int site, boolean isDue) {
    reportVisit(site, isDue);
  }

  private static native void visitArmedSite();

  private static native void reportVisit(int site, boolean isDue);
}
