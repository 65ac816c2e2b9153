// Holds a locked, removed array in a frame whose callee starts tracing and stops it again.
// A broken VM forgets the pending deoptimization at the stop, or carries out only half of it.

public class StopBeforeReturn {
  public static long run(int seed) throws Exception {
    long[] removed = {seed * 0x100000001L, seed + 1};
    synchronized (removed) {
      return toggle(seed) + removed[0] * removed[1];
    }
  }

  static int toggle(int seed) throws Exception {
    Controller.start();
    Controller.stop();
    return seed * 3;
  }
}
