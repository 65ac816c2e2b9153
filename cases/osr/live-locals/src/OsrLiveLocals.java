// Holds a local of each type that moves from the interpreter into a compiled loop and back.
// A broken VM copies one to the wrong slot on the way in, or drops those that the loop never uses.

import deoptcheck.Deopt;

public class OsrLiveLocals {
  public static double[] run(int seed, double real) {
    long wide = seed * 0x10001L;
    float single = seed / 4f;
    String text = "alder";
    int total = 0;
    for (int i = 0; i < 3000; i++) {
      total = total * 31 + i;
      if (i == 2900) {
        Deopt.here();
      }
    }
    return new double[] {seed, real, wide, single, text.length(), total};
  }
}
