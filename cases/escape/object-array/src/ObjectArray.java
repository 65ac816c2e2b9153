// Holds a removed object array with a heap object, a null and a removed object in it.
// A broken VM leaves the elements null, or fills them before the inner object exists.

import deoptcheck.Deopt;

public class ObjectArray {
  int value;

  public static int[] run(int seed, String name) {
    ObjectArray inner = new ObjectArray();
    inner.value = seed * 3;
    Object[] items = {name, null, inner};
    Deopt.here();
    return new int[] {((String) items[0]).length(), items[1] == null ? 1 : 0,
        ((ObjectArray) items[2]).value, items.length};
  }
}
