// Holds the half-filled array of a variable-arity call on the stack, with an index above it.
// A broken VM loses the elements stored so far, or stores the next into another copy.

import deoptcheck.Deopt;

public class VariableArguments {
  public static long run(int seed) {
    return weigh(seed * 0x100000001L, stop(seed), seed - 9L);
  }

  static long stop(int value) {
    Deopt.here();
    return value * 11L;
  }

  static long weigh(long... parts) {
    return (parts[0] * 100 + parts[1]) * 100 + parts[2] * parts.length;
  }
}
