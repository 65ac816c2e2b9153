// Holds the start of a loop whose limit is too near the largest int for the counted form.
// A broken VM runs the counted form anyway, or enters the interpreter one iteration in.

public class LoopLimit {
  public static long run(int from, int to) {
    long total = 0;
    for (int i = from; i <= to && i >= 0; i += 3) {
      total = total * 3 + i;
    }
    return total;
  }
}
