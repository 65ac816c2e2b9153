package deoptcheck;

import deoptcheck.driver.Hooks;
import java.util.function.IntSupplier;

/** What a case can ask of the harness. */
public final class Deopt {
  private Deopt() {}

  /** Marks where the {@code inside} trigger starts tracing. It does nothing in any other run. */
  public static void here() {
    Hooks.at(Hooks.HERE);
  }

  /** Calls the body with a JNI frame between it and the caller. */
  public static native int throughNative(IntSupplier body);
}
