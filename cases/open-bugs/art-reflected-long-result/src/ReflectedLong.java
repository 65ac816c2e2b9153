// Holds a long result on its way out of Method.invoke, from an interpreted method that starts a trace.
// A broken VM drops the upper 32 bits: the ART of Android 10 on x86-64 does, even under -Xint.

import deoptcheck.Deopt;

public class ReflectedLong {
  public static long run() throws ReflectiveOperationException {
    return (Long) ReflectedLong.class.getMethod("target").invoke(null);
  }

  public static long target() {
    Deopt.here();
    return 0x100000001L;
  }
}
