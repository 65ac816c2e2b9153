// Holds the outcome of a long or a double comparison, which the compiler fused with its branch.
// A broken VM hands the interpreter the wrong one of -1, 0 and 1, above all for NaN.

public class ComparisonOperands {
  public static int run(long n, double x) {
    if (n > 1000) {
      return x >= 0 ? 1 : 2;
    }
    if (!(x < 10)) {
      return x > 10 ? 3 : 4;
    }
    return 5;
  }
}
