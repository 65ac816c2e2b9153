// Holds a frame that inlined a mutable call site's target, while its callee sets another.
// A broken VM lets the frame run on with the old target.

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

public class CallSiteRetargeted {
  static final MethodHandle OLD = MethodHandles.constant(int.class, 3);
  static final MethodHandle NEW = MethodHandles.constant(int.class, 700);
  static final MutableCallSite SITE = new MutableCallSite(OLD);
  static final MethodHandle INVOKER = SITE.dynamicInvoker();

  public static int run(boolean change, int seed) throws Throwable {
    int[] removed = {(int) INVOKER.invokeExact() * seed};
    retarget(change, NEW);
    int after = (int) INVOKER.invokeExact();
    retarget(change, OLD);
    return removed[0] * 1000 + after;
  }

  static void retarget(boolean change, MethodHandle target) {
    if (change) {
      SITE.setTarget(target);
    }
  }
}
