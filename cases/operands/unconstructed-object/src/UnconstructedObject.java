// Holds two copies each of two objects on the stack, allocated but not yet constructed.
// A broken VM gives the copies different objects, so the constructor fills the wrong one.

import deoptcheck.Deopt;

public class UnconstructedObject {
  static final class Pair {
    final long value;
    final Pair next;

    Pair(long value, Pair next) {
      this.value = value;
      this.next = next;
    }
  }

  public static long[] run(int seed) {
    Pair outer = new Pair(seed * 3L, new Pair(stop(seed), null));
    return new long[] {outer.value, outer.next.value, outer.next.next == null ? 1 : 0};
  }

  static long stop(int value) {
    Deopt.here();
    return -value;
  }
}
