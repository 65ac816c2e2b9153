// Holds a removed clone of a heap object whose fields have been overwritten since.
// A broken VM rebuilds the clone from the original as it is now.

import deoptcheck.Deopt;

public class ClonedObject implements Cloneable {
  static final ClonedObject ORIGINAL = new ClonedObject();
  int count = 3;
  long total = 0x500000007L;

  public static long[] run(int seed) throws CloneNotSupportedException {
    ClonedObject copy = (ClonedObject) ORIGINAL.clone();
    ORIGINAL.count = seed;
    ORIGINAL.total = -seed;
    Deopt.here();
    return new long[] {copy.count, copy.total, ORIGINAL.count};
  }
}
