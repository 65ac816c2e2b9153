// Holds a frame at the goto that closes a while loop, whose body counts its rounds in a field.
// A broken VM falls through the goto and out of the loop, or repeats the store before it.

public class BackwardGoto {
  static int rounds;

  public static long run(int seed) {
    long total = 0;
    int state = 1;
    while (state != 0) {
      total = total * 3 + (state ^ seed);
      state = (state * 5 + 1) & 4095;
      rounds++;
    }
    return total ^ rounds;
  }
}
