package deoptcheck.driver;

/** A method whose profile is known beforehand, which shows how a VM lays profiles out. */
final class KnownProfile {
  private static int sink;

  private KnownProfile() {}

  /** Each statement leaves one kind of record. The harness relies on their order. */
  static void profiled(int call, int arm, CharSequence text, Object maybe, Object[] cell) {
    if (call != 0) {
      sink++;
    }
    switch (arm) {
      case 1:
        sink++;
        break;
      default:
    }
    sink += text.length();
    Object cast = (CharSequence) maybe;
    if (cast == text) {
      sink++;
    }
    Probes.nothing();
    cell[0] = cell[1];
    if (call < 0) {
      sink++;
    }
  }

  /** The harness knows the counts that these calls leave. */
  static void exercise() {
    CharSequence other = new StringBuilder();
    Object[] cell = {other, other};
    for (int i = 0; i < 100; i++) {
      profiled(i < 37 ? 0 : 1, i < 23 ? 1 : 0, i < 41 ? "" : other, i < 11 ? "" : null, cell);
    }
  }
}
