// Holds a long and a double that only a branch never taken before has any use for.
// A broken VM takes them for dead, or repeats the store that came before the branch.

public class UntakenBranch {
  static int calls;

  public static double run(int n, double x) {
    long wide = n * 0x10001L;
    double real = x * 3;
    calls++;
    if (n < 0) {
      return wide * real + calls;
    }
    return n;
  }
}
