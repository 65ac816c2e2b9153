package deoptcheck.driver;

/** Calls whose effect on a trace, or on the VM's log, is known beforehand. */
final class Probes {
  private static final RuntimeException UNWIND = new IllegalStateException();

  private Probes() {}

  /** Under tracing, gives two entries, one unwind and one exit. */
  static int returning() {
    try {
      throwing();
      return 0;
    } catch (IllegalStateException expected) {
      return 1;
    }
  }

  private static void throwing() {
    throw UNWIND;
  }

  /** The least that a compiler can be asked to do. */
  static void nothing() {}

  /** Compiled, and then deoptimized at its hook, it shows that the thread runs compiled code. */
  static void recovered() {
    Hooks.at(Hooks.HERE);
  }
}
