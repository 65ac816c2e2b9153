// Holds a frame at an interface call that has seen too many classes to be inlined.
// A broken VM repeats the call, or pops the wrong number of arguments after it.

import deoptcheck.Deopt;
import java.util.function.LongUnaryOperator;

public class Megamorphic {
  static int calls;
  static final LongUnaryOperator[] STEPS = {
      n -> stop(n + 3), n -> stop(n * 0x100000001L), n -> stop(n ^ 0x55)};

  public static long run(long seed) {
    return apply(2, apply(1, apply(0, seed))) * 10 + calls;
  }

  static long apply(int step, long value) {
    return step - STEPS[step].applyAsLong(value);
  }

  static long stop(long value) {
    calls++;
    Deopt.here();
    return value;
  }
}
