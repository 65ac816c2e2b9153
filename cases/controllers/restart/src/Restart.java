// Holds a caller that still awaits its deoptimization when tracing starts for the second time.
// A broken VM patches its return address again, and loses the place where it was to resume.

public class Restart {
  public static double run(int seed) throws Exception {
    double kept = seed / 8.0;
    try {
      return kept - twice(seed) * 10;
    } finally {
      Controller.stop();
    }
  }

  static int twice(int seed) throws Exception {
    Controller.start();
    seed *= 3;
    Controller.stop();
    Controller.start();
    return seed + 1;
  }
}
