// Holds three inlined frames, whose methods and lines are read just before and just after.
// A broken VM rebuilds a frame for the wrong method or at the wrong bytecode index.

import deoptcheck.Deopt;

public class StackTrace {
  public static String run(int seed) {
    return middle(seed + 1) + " " + seed;
  }

  static String middle(int seed) {
    return inner() + " " + seed;
  }

  static String inner() {
    Throwable before = new Throwable();
    Deopt.here();
    StackTraceElement[] now = new Throwable().getStackTrace();
    StackTraceElement[] then = before.getStackTrace();
    return now[1].getMethodName() + " " + now[2].getMethodName() + " " + now[1].equals(then[1])
        + " " + now[2].equals(then[2]);
  }
}
