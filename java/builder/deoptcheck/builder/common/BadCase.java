package deoptcheck.builder.common;

/** A fault in a case's own files. The message names the file, the place and the cause. */
public final class BadCase extends Exception {
  private static final long serialVersionUID = 1L;

  /** The full names of the packages, classes and members that javac could not find. */
  public final String[] missing;

  public BadCase(String message, String... missing) {
    super(message);
    this.missing = missing;
  }
}
