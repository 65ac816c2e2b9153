// Holds one removed object in the locals and on the operand stacks of three inlined frames.
// A broken VM allocates a copy for each mention, so the callers miss the callee's store.

import deoptcheck.Deopt;

public class SharedByFrames {
  int value;

  public static int run(int seed) {
    SharedByFrames o = new SharedByFrames();
    o.value = seed;
    return o.plus(middle(o, o)) * 100 + o.value;
  }

  static int middle(SharedByFrames left, SharedByFrames right) {
    left.triple();
    return right.value + 1;
  }

  void triple() {
    Deopt.here();
    value *= 3;
  }

  int plus(int other) {
    return value + other;
  }
}
