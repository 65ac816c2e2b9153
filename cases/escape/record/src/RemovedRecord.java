// Holds a removed record, whose fields the compiler trusts never to change.
// A broken VM refuses to write such fields, and brings the record back zeroed.

import deoptcheck.Deopt;

public class RemovedRecord {
  record Reading(byte unit, long ticks, String place, float level) {}

  public static long[] run(int seed) {
    Reading r = new Reading((byte) -seed, seed * 0x100000001L, "quay", seed / 4f);
    Deopt.here();
    return new long[] {r.unit(), r.ticks(), r.place().length(), (long) (r.level() * 100)};
  }
}
