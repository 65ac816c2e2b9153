// Holds a removed anonymous object, whose hidden fields lead to a removed outer one and a local.
// A broken VM leaves out the synthetic fields, which are stored before the super constructor runs.

import deoptcheck.Deopt;
import java.util.function.LongSupplier;

public class InnerClass {
  int base;

  public static long run(int seed) {
    InnerClass outer = new InnerClass();
    outer.base = seed * 5;
    LongSupplier inner = outer.adder((long) seed << 33);
    Deopt.here();
    outer.base++;
    return inner.getAsLong();
  }

  LongSupplier adder(long captured) {
    return new LongSupplier() {
      @Override
      public long getAsLong() {
        return captured + base;
      }
    };
  }
}
