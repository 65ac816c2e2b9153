// Holds boxed arguments and a result on their way through Method.invoke.
// A broken VM damages the frames of the accessor, or the operands that wait beneath the call.

import deoptcheck.Deopt;
import java.lang.reflect.Method;

public class Reflection {
  static final Method TARGET = find();

  public static double run(int seed) throws ReflectiveOperationException {
    return seed / 8.0 - (Long) TARGET.invoke(null, seed * 1000, 0x100000001L);
  }

  public static long target(int count, long unit) {
    Deopt.here();
    return count * unit;
  }

  static Method find() {
    try {
      return Reflection.class.getMethod("target", int.class, long.class);
    } catch (NoSuchMethodException e) {
      throw new AssertionError(e);
    }
  }
}
