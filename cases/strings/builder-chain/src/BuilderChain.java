// Holds a StringBuilder between two appends of a chain that the compiler would like to fuse.
// A broken VM loses the text so far, or starts the chain again and repeats the side effect.

import deoptcheck.Deopt;

public class BuilderChain {
  static int calls;

  public static String run(String name, int number) {
    return new StringBuilder().append(name).append('/').append(next()).append(number).toString();
  }

  static int next() {
    Deopt.here();
    return ++calls;
  }
}
