// Holds a wide operand beneath an index check, whose intrinsic leaves the throwing to the interpreter.
// A broken VM steps over the check, or loses the local that the handler reads.

import java.util.Objects;

public class BaselineIndexCheck {
  public static long run(int index) {
    long wide = index * 0x100000001L;
    try {
      return wide + Objects.checkIndex(index, 4);
    } catch (IndexOutOfBoundsException outside) {
      return -wide;
    }
  }
}
