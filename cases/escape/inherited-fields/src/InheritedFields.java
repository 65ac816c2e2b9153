// Holds a removed object with fields from three classes; some hide others or fill their gaps.
// A broken VM lists the fields in another order than the compiler did, and so swaps values.

import deoptcheck.Deopt;

public class InheritedFields {
  static class Base {
    long wide;
    byte tag;
  }

  static class Middle extends Base {
    short tag;
    String name;
  }

  static final class Leaf extends Middle {
    int tag;
    byte filler;
  }

  public static long[] run(int seed) {
    Leaf o = new Leaf();
    o.wide = seed * 0x100000001L;
    ((Base) o).tag = (byte) seed;
    ((Middle) o).tag = (short) (seed * 100);
    o.name = "larch";
    o.tag = seed * 100000;
    o.filler = (byte) -seed;
    Deopt.here();
    return new long[] {o.wide, ((Base) o).tag, ((Middle) o).tag, o.name.length(), o.tag, o.filler};
  }
}
