// Holds the long counter of a loop that the compiler splits into an outer loop and an int one.
// A broken VM restores the inner counter, or forgets the outer one's share of the sum.

public class LongCounter {
  public static long run(long from) {
    long total = 0;
    int state = 0;
    do {
      for (long i = from; i < from + 400; i += 3) {
        total = total * 3 + i;
      }
      state = (state * 5 + 1) & 31;
    } while (state != 0);
    return total;
  }
}
