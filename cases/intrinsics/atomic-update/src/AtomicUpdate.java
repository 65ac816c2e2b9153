// Holds the results of an atomic addition and a compare-and-set, each made by one instruction.
// A broken VM resumes before one of them, which then takes effect twice or fails.

import deoptcheck.Deopt;
import java.util.concurrent.atomic.AtomicLong;

public class AtomicUpdate {
  static final AtomicLong LEVEL = new AtomicLong();

  public static long[] run(int step) {
    LEVEL.set(0x100000000L);
    long before = LEVEL.getAndAdd(step);
    boolean swapped = LEVEL.compareAndSet(before + step, before * 3);
    Deopt.here();
    return new long[] {before, swapped ? 1 : 0, LEVEL.get()};
  }
}
