// Holds a local that changes between two bound tests, which the compiler merges into one trap.
// A broken VM resumes at the first test with the state of the second, or the other way round.

public class MergedTests {
  public static int run(int index, int step) {
    if (index < 0) {
      return step * 100 + 1;
    }
    step += 3;
    if (index >= 10) {
      return step * 100 + 2;
    }
    return step + index;
  }
}
