// Holds a local that changes between a null access, a division, a cast and a bad index.
// A broken VM enters a handler with the value from another of those points.

import deoptcheck.Deopt;

public class ImplicitExceptions {
  public static int run(int[] none, int zero, String text) {
    int step = 1;
    try {
      step += none.length;
    } catch (NullPointerException expected) {
      step = step * 10 + 2;
    }
    try {
      step /= zero;
    } catch (ArithmeticException expected) {
      Deopt.here();
      step = step * 10 + 3;
    }
    try {
      step += (Integer) (Object) text;
    } catch (ClassCastException expected) {
      step = step * 10 + 4;
    }
    try {
      step += (new int[zero])[++step];
    } catch (ArrayIndexOutOfBoundsException expected) {
      step = step * 10 + 5;
    }
    return step;
  }
}
