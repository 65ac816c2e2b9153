// Holds a running loop behind a test on a call site's target, which has changed since it passed.
// A broken VM folds the test when it compiles the loop, and crashes on an entry in removed code.

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

public class Main {
  static final MethodHandle OPEN = MethodHandles.constant(String.class, "open");
  static final MethodHandle SHUT = MethodHandles.constant(String.class, "shut");
  static final MutableCallSite GATE = new MutableCallSite(SHUT);

  static int admit(int visitors) {
    int fees = 0;
    if (GATE.getTarget() == OPEN) {
      GATE.setTarget(SHUT);
      while (visitors-- > 0) {
        fees += visitors & 7;
      }
    }
    return fees;
  }

  public static void main(String[] args) {
    GATE.setTarget(OPEN);
    System.out.println(admit(70000));
    System.out.println(admit(70000));
  }
}
