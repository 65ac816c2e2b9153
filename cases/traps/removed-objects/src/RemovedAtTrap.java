// Holds a removed object and a removed array two inlined frames below a branch never taken.
// A broken VM rebuilds objects for the trapping frame only, and not for its callers.

public class RemovedAtTrap {
  long wide;
  short narrow;

  public static long run(int seed) {
    RemovedAtTrap o = new RemovedAtTrap();
    o.wide = seed * 0x100000001L;
    o.narrow = (short) (seed * 9);
    return middle(seed) + o.wide * o.narrow;
  }

  static long middle(int seed) {
    double[] reals = {seed / 2.0, seed * 1.25};
    return (long) (magnitude(seed) * reals[0] + reals[1]);
  }

  static int magnitude(int n) {
    return n < 0 ? n * -3 : n;
  }
}
