// Holds a removed object and a removed array whose contents change in every round of a loop.
// A broken VM brings them back zeroed, or with the values that they had on entry.

public class RemovedAccumulator {
  long total;
  int state;

  public static long run(int seed) {
    RemovedAccumulator sum = new RemovedAccumulator();
    double[] mean = {seed};
    do {
      sum.total = sum.total * 31 + sum.state;
      mean[0] += sum.state / 4096.0;
      sum.state = (sum.state * 5 + 1) & 4095;
    } while (sum.state != 0);
    return sum.total + (long) (mean[0] * 16);
  }
}
