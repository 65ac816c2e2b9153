package deoptcheck.builder.common;

/** A fault in a case's own files. The message names the file, the place and the cause. */
public final class BadCase extends Exception {
  private static final long serialVersionUID = 1L;

  public BadCase(String message) {
    super(message);
  }
}
