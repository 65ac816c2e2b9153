// Holds a locked array that was rebuilt just before a collection, with a heap object in it.
// A broken VM leaves a bad header or a stale element, on which the collector then trips.

import deoptcheck.Deopt;

public class AfterReallocation {
  static int[] published;

  public static int run(int seed) {
    Object[] removed = {published = new int[] {seed * 21}};
    published = null;
    synchronized (removed) {
      Deopt.here();
      System.gc();
    }
    return ((int[]) removed[0])[0];
  }
}
