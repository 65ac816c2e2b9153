import deoptcheck.Deopt;

/** The body of the case that is kept in format 1. */
public final class Stored {
  static long share(long total, int parts) {
    Deopt.here();
    return divide(total, parts);
  }

  static long divide(long total, int parts) {
    return parts < 0 ? 0 : total / parts;
  }
}
