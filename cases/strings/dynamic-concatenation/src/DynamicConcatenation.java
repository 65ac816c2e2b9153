// Holds a long and a double for an invokedynamic concatenation while a toString runs.
// A broken VM loses them, in this frame or in the method handles that build the string.

import deoptcheck.Deopt;

public class DynamicConcatenation {
  int calls;

  public static String run(int seed, double real) {
    DynamicConcatenation part = new DynamicConcatenation();
    return ((long) seed << 32) + "/" + real + "/" + part + "/" + (char) ('a' + seed);
  }

  @Override
  public String toString() {
    Deopt.here();
    return ++calls == 1 ? "once" : "again";
  }
}
