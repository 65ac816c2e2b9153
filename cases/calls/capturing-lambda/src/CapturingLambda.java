// Holds a removed lambda that captured an int, a long and a double, inside another's body.
// A broken VM loses the captured values, which are fields of a hidden class.

import deoptcheck.Deopt;
import java.util.function.LongUnaryOperator;

public class CapturingLambda {
  public static long run(int seed, double real) {
    long wide = seed * 0x100000001L;
    LongUnaryOperator later = n -> n * seed + wide + (long) (real * 100);
    LongUnaryOperator first = n -> {
      Deopt.here();
      return n + seed;
    };
    return later.applyAsLong(first.applyAsLong(5));
  }
}
