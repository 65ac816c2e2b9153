// Holds a removed array and a growing list in a loop that allocates enough to cause collections.
// A broken VM loses a reference if a collection starts while it is reallocating the array.

import deoptcheck.Deopt;

public class AllocationPressure {
  static byte[] garbage;

  static final class Link {
    final long value;
    final Link next;

    Link(long value, Link next) {
      this.value = value;
      this.next = next;
    }
  }

  public static long run(int seed) {
    Link list = null;
    int state = 0;
    do {
      long[] removed = {state * 0x100000001L, seed};
      garbage = new byte[2048];
      if (state == 100) {
        Deopt.here();
      }
      list = new Link(removed[0] + removed[1], list);
      state = (state * 5 + 1) & 511;
    } while (state != 0);
    long total = 0;
    for (; list != null; list = list.next) {
      total = total * 31 + list.value;
    }
    return total;
  }
}
