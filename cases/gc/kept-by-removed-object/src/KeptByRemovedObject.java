// Holds a heap object to which only a removed array and a weak reference lead, over a collection.
// A broken VM does not count the removed array's elements as roots, and frees the object.

import deoptcheck.Deopt;
import java.lang.ref.WeakReference;

public class KeptByRemovedObject {
  static WeakReference<long[]> watcher;

  public static long run(int seed) {
    long[] payload = {seed * 0x100000001L};
    watcher = new WeakReference<>(payload);
    Object[] removed = {payload};
    payload = null;
    collect();
    return watcher.get() == removed[0] ? ((long[]) removed[0])[0] : -1;
  }

  static void collect() {
    Deopt.here();
    System.gc();
  }
}
