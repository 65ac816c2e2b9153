// Holds two longs whose exact product overflows, in the register that held one of them.
// A broken VM restarts the call with that clobbered operand.

public class LongOverflow {
  static int calls;

  public static long run(long a, long b) {
    try {
      return Math.multiplyExact(a + ++calls, b);
    } catch (ArithmeticException expected) {
      return (a - b) * 10 + calls;
    }
  }
}
