// Holds compiled frames above and below a class initializer, with the VM's own frames in between.
// A broken VM stops its walk at those, or runs the initializer a second time.

import deoptcheck.Deopt;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

public class InsideInitializer {
  static final String NAME = "InsideInitializer$Fresh";
  static final byte[] CODE = new byte[4096];
  static final int CODE_LENGTH = readCode();
  static int initializations;

  static final class Fresh {
    static {
      initializing();
    }
  }

  /** A class is initialized once, so each call defines it anew. */
  static final class Loader extends ClassLoader {
    Loader() {
      super(InsideInitializer.class.getClassLoader());
      defineClass(NAME, CODE, 0, CODE_LENGTH);
    }
  }

  public static long run(int seed) throws ClassNotFoundException {
    long[] removed = {seed * 0x100000001L};
    Class.forName(NAME, true, new Loader());
    return removed[0] * 10 + initializations;
  }

  public static void initializing() {
    int before = initializations;
    Deopt.here();
    initializations = before + 1;
  }

  static int readCode() {
    try (InputStream in = InsideInitializer.class.getResourceAsStream(NAME + ".class")) {
      int length = 0;
      for (int n = 0; n >= 0; n = in.read(CODE, length, CODE.length - length)) {
        length += n;
      }
      return length;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
