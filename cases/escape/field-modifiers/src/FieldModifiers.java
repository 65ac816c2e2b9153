// Holds a removed object with final and unwritten fields, declared between static ones.
// A broken VM counts the static fields too, skips a final one, or leaves garbage in place of zero.

import deoptcheck.Deopt;

public class FieldModifiers {
  static int before = 5;
  final long fixed;
  long untouched;
  static long between = 6;
  transient int passing;
  final String name;

  FieldModifiers(int seed) {
    fixed = seed * -3L;
    passing = seed + before;
    name = "rowan";
  }

  public static long[] run(int seed) {
    FieldModifiers o = new FieldModifiers(seed);
    Deopt.here();
    return new long[] {o.fixed, o.untouched, o.passing, o.name.length(), before, between};
  }
}
