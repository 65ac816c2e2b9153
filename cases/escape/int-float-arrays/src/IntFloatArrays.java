// Holds a removed int array and a removed float array, each of odd length.
// A broken VM leaves them zeroed, or joins two neighbouring elements into one wide value.

import deoptcheck.Deopt;

public class IntFloatArrays {
  public static double[] run(int n, float x) {
    int[] ints = {n * 3, Integer.MIN_VALUE, n * n};
    float[] floats = {x * n, -0.0f, x / 16};
    Deopt.here();
    return new double[] {ints[0], ints[1], ints[2], floats[0], floats[1], floats[2]};
  }
}
