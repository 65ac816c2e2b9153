// Holds a clone and an extended copy of an array, whose zeroing the compiler left out.
// A broken VM hands the interpreter one of them before it is filled.

import deoptcheck.Deopt;
import java.util.Arrays;

public class ArrayClone {
  // The copies escape: JDK-8370416 affects those that do not.
  static long[] clone;
  static long[] extended;

  public static long[] run(long[] source) {
    clone = source.clone();
    source[1]++;
    extended = Arrays.copyOf(source, 5);
    source[1]++;
    Deopt.here();
    return new long[] {clone[1], clone[2], extended[1], extended[4], source[1]};
  }
}
