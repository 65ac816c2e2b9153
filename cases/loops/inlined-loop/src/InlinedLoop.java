// Holds a caller's operands at the safepoint of a loop in its inlined callee.
// A broken VM repeats the caller's invoke too, when only the top frame's branch is to be redone.

public class InlinedLoop {
  static int calls;

  public static long run(int seed) {
    return seed * 0x100000001L - spin(seed) * 3 + calls;
  }

  static long spin(long total) {
    calls++;
    int state = 0;
    do {
      total = total * 31 + state;
    } while ((state = (state * 5 + 1) & 4095) != 0);
    return total;
  }
}
