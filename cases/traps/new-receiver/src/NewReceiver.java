// Holds a receiver of an unseen class and the arguments of the call that was inlined for another.
// A broken VM makes the call without its arguments, or evaluates them again.

public class NewReceiver {
  interface Scale {
    long apply(long value, int offset);
  }

  static final class Twice implements Scale {
    @Override
    public long apply(long value, int offset) {
      return value * 2 + offset;
    }
  }

  static final class Negate implements Scale {
    @Override
    public long apply(long value, int offset) {
      return offset - value;
    }
  }

  static final Scale[] SCALES = {new Twice(), new Negate()};
  static int calls;

  public static long run(int kind, int seed) {
    return seed + SCALES[kind].apply((long) seed << 32, ++calls) * 10;
  }
}
