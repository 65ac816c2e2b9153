// C1 inlines the target of a constant method handle, but records no dependency on it.
// A breakpoint in the target then leaves that code in place, and is never hit.

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class BehindHandle {
  static final MethodHandle TWICE = findTwice();

  public static int run(int value) throws Throwable {
    return (int) TWICE.invokeExact(value) + 1;
  }

  static int twice(int value) {
    return value * 2;
  }

  static MethodHandle findTwice() {
    try {
      return MethodHandles.lookup()
          .findStatic(BehindHandle.class, "twice", MethodType.methodType(int.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
