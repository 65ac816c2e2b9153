package deoptcheck.driver;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * System.out or System.err for all the calls in one VM, since a case may keep it in a field.
 * Closing it lasts only until the next call.
 */
final class StandardStream extends PrintStream {
  private final Sink sink;

  StandardStream(FileDescriptor file) throws IOException {
    this(new Sink(file));
  }

  private StandardStream(Sink sink) throws IOException {
    super(sink, true, "UTF-8");
    this.sink = sink;
  }

  @Override
  public void close() {
    flush();
    sink.isClosed = true;
    Program.isEventful = true;
  }

  void reopen() {
    sink.isClosed = false;
    clearError();
  }

  private static final class Sink extends OutputStream {
    private final OutputStream file;
    private final byte[] pending = new byte[8192];
    private int count;
    private volatile boolean isClosed;

    Sink(FileDescriptor file) {
      this.file = new FileOutputStream(file);
    }

    @Override
    public void write(int value) throws IOException {
      requireOpen();
      if (count == pending.length) {
        flush();
      }
      pending[count++] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      requireOpen();
      flush();
      file.write(bytes, start, length);
    }

    @Override
    public void flush() throws IOException {
      if (count > 0) {
        file.write(pending, 0, count);
        count = 0;
      }
    }

    private void requireOpen() throws IOException {
      Program.isEventful = true;
      if (isClosed) {
        throw new IOException("Stream closed");
      }
    }
  }
}
