// Holds an object that the interpreter allocated, next to one that the compiled loop removed.
// A broken VM treats the first as removed too, or brings the second back empty.

import deoptcheck.Deopt;

public class OsrRemovedInLoop {
  long value;

  public static long run(int seed) {
    OsrRemovedInLoop outer = new OsrRemovedInLoop();
    for (int i = 0; i < 3000; i++) {
      OsrRemovedInLoop inner = new OsrRemovedInLoop();
      inner.value = outer.value * seed + i;
      if (i == 2900) {
        Deopt.here();
      }
      outer.value += inner.value;
    }
    return outer.value;
  }
}
