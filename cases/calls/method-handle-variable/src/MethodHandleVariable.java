// Holds a frame at a call through a method handle that is not a constant, so is not inlined.
// A broken VM treats it as an ordinary call site, and restores the wrong stack pointer.

import deoptcheck.Deopt;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class MethodHandleVariable {
  static MethodHandle target = find();

  public static double run(int seed) throws Throwable {
    float[] removed = {seed / 4f};
    return seed - (double) target.invokeExact(seed * 0x10001L, seed, 0.5) * removed[0];
  }

  static double combine(long wide, int narrow, double real) {
    Deopt.here();
    return (wide - narrow) * real;
  }

  static MethodHandle find() {
    try {
      return MethodHandles.lookup().findStatic(MethodHandleVariable.class, "combine",
          MethodType.methodType(double.class, long.class, int.class, double.class));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
