// Holds eight partial results of one expression on the operand stack.
// A broken VM loses or reorders one; the operators do not commute, so the result changes.

import deoptcheck.Deopt;

public class DeepExpression {
  public static long run(int a, long b) {
    return b * 3 - (a + 1 ^ (b >> 1) - (a * 5) * (b + 9 - (a - 8 ^ b * b - (a << 4) * stop(a))));
  }

  static long stop(int value) {
    Deopt.here();
    return value * 7L;
  }
}
