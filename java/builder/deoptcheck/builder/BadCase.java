package deoptcheck.builder;

/** A fault in a case's own files. The message names the file, the place and the cause. */
final class BadCase extends Exception {
  private static final long serialVersionUID = 1L;

  BadCase(String message) {
    super(message);
  }
}
