// Holds, in a handler, an exception with no stack trace that was thrown and caught in one unit.
// A broken VM loses the fields that it inherits from Throwable, or its own.

import deoptcheck.Deopt;

public class RemovedException {
  static final class Signal extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final long payload;

    Signal(long payload) {
      super("signal", null, false, false);
      this.payload = payload;
    }
  }

  public static long run(int seed) {
    try {
      throw new Signal(seed * 0x100000001L);
    } catch (Signal signal) {
      Deopt.here();
      return signal.payload + signal.getMessage().length();
    }
  }
}
