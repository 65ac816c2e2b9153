// Holds a buffer over a byte array into which a long was stored with one wide, unsafe write.
// A broken VM restores that write as a single element, or loses the buffer's position.

import deoptcheck.Deopt;
import java.nio.ByteBuffer;

public class WrappedBuffer {
  public static long[] run(long value) {
    byte[] bytes = new byte[12];
    ByteBuffer buffer = ByteBuffer.wrap(bytes).putLong(value);
    Deopt.here();
    buffer.putShort((short) -2);
    return new long[] {bytes[0], bytes[7], bytes[9], buffer.getLong(0), buffer.position()};
  }
}
