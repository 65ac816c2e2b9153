// Holds a removed object whose int and float fields alternate, two to a machine word.
// A broken VM takes two neighbours for the halves of a long, or converts a float as an int.

import deoptcheck.Deopt;

public class AdjacentWords {
  int a;
  float b;
  int c;
  float d;
  int e;

  public static double[] run(int n, float x) {
    AdjacentWords o = new AdjacentWords();
    o.a = n * 3;
    o.b = x * n;
    o.c = n - 100;
    o.d = x / -8;
    o.e = n * n;
    Deopt.here();
    return new double[] {o.a, o.b, o.c, o.d, o.e};
  }
}
