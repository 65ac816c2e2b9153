// Holds a removed object in its superclass's constructor, with only some of its fields set.
// A broken VM shows the later stores too early, or loses the earlier ones.

import deoptcheck.Deopt;

public class HalfConstructed {
  abstract static class Base {
    final long first;
    final int seenEarly;

    Base(int seed) {
      first = seed * 1000L;
      Deopt.here();
      seenEarly = late();
    }

    abstract int late();
  }

  static final class Derived extends Base {
    final int last;

    Derived(int seed) {
      super(seed + 1);
      last = seed * 7;
    }

    @Override
    int late() {
      return last;
    }
  }

  public static long[] run(int seed) {
    Derived o = new Derived(seed);
    return new long[] {o.first, o.seenEarly, o.last};
  }
}
