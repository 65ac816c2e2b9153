package deoptcheck.builder.common;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** Takes what is printed to System.err, which is how Jasmin, smali and dx tell of errors. */
public final class CapturedStderr implements AutoCloseable {
  private final PrintStream original = System.err;
  private final ByteArrayOutputStream captured = new ByteArrayOutputStream();

  public CapturedStderr() {
    System.setErr(new PrintStream(captured, true));
  }

  public String text() {
    return captured.toString().trim();
  }

  @Override
  public void close() {
    System.setErr(original);
  }
}
