// Holds activations of one method that are inlined into each other, and wait at the same call.
// A broken VM gives a local that a debugger has set in one of them to all.

public class RecursionDebugged {
  public static long run(int depth, long weight) {
    return depth == 0 ? weight : run(depth - 1, weight * 5) + weight;
  }
}
