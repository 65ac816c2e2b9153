// Holds two removed objects of one class with equal fields, which only identity tells apart.
// A broken VM shares one description between them and brings back a single object.

import deoptcheck.Deopt;

public class EqualTwins {
  int value;

  EqualTwins(int value) {
    this.value = value;
  }

  public static int[] run(int seed) {
    EqualTwins left = new EqualTwins(seed);
    EqualTwins right = new EqualTwins(seed);
    Deopt.here();
    left.value += 100;
    return new int[] {left.value, right.value};
  }
}
