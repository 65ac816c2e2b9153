// Holds a local object and a local array that were written through variable handles.
// A broken VM misses those stores, which name an offset and not a field, when it rebuilds them.

import deoptcheck.Deopt;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

public class VarHandleStores {
  static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
  static final VarHandle TOTAL = find();
  long total;

  public static long run(int seed) {
    VarHandleStores o = new VarHandleStores();
    int[] cells = new int[2];
    TOTAL.set(o, seed * 0x100000001L);
    ELEMENT.set(cells, 1, seed + 1);
    Deopt.here();
    return o.total * cells[1] + cells[0];
  }

  static VarHandle find() {
    try {
      return MethodHandles.lookup().findVarHandle(VarHandleStores.class, "total", long.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
