// Holds inlined frames of adapters that bind an argument, reorder the rest and widen the result.
// A broken VM miscounts the arguments of a linker call, which has a hidden trailing one.
// No debugger meets its C1 code, which has the bug of open-bugs/breakpoint-behind-handle.

import deoptcheck.Deopt;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class MethodHandleChain {
  static final MethodHandle CHAIN = chain();

  public static long run(int seed) throws Throwable {
    return seed - (long) CHAIN.invokeExact(seed / 2.0, seed * 0x10001L);
  }

  static int target(long wide, int bound, double real) {
    Deopt.here();
    return (int) (wide * bound + real * 10);
  }

  static MethodHandle chain() {
    try {
      MethodHandle target = MethodHandles.lookup().findStatic(MethodHandleChain.class, "target",
          MethodType.methodType(int.class, long.class, int.class, double.class));
      MethodType swapped = MethodType.methodType(int.class, double.class, long.class);
      return MethodHandles
          .permuteArguments(MethodHandles.insertArguments(target, 1, 3), swapped, 1, 0)
          .asType(swapped.changeReturnType(long.class));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
