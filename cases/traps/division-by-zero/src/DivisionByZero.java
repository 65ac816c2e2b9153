// Holds a long dividend and a zero divisor on the stack, above a partial sum.
// A broken VM restarts the division with its operands popped, or after the next side effect.

public class DivisionByZero {
  static int steps;

  public static long run(long dividend, int divisor) {
    try {
      return ++steps + dividend / divisor + ++steps;
    } catch (ArithmeticException expected) {
      return dividend * 10 + steps;
    }
  }
}
