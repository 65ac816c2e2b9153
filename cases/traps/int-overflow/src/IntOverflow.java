// Holds the operands of an exact addition, an intrinsic that traps when it overflows.
// A broken VM hands the interpreter the wrapped sum in place of an operand, so nothing is thrown.

public class IntOverflow {
  public static long run(int a, int b) {
    try {
      return Math.addExact(a, b);
    } catch (ArithmeticException expected) {
      return (long) a * 100 + b;
    }
  }
}
