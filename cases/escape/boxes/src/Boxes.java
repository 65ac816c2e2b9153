// Holds an Integer, a Long, a Float and a Double outside the caches, so their boxes can be removed.
// A broken VM brings one back empty, or as a box of another type.

import deoptcheck.Deopt;

public class Boxes {
  public static double[] run(int seed) {
    Integer i = seed * 3;
    Long j = seed * -0x10001L;
    Float f = seed / 8f;
    Double d = seed / -64.0;
    Deopt.here();
    return new double[] {i, j, f, d};
  }
}
