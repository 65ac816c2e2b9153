// Holds a float, a double and the outcome of a double comparison at a loop's safepoint.
// A broken VM does not save the floating-point registers there, which no call site needs.

public class WideComparison {
  public static double[] run(double step) {
    double position = 0;
    double area = 1;
    float wave = 0.25f;
    do {
      area += position * wave;
      wave = 1.5f - wave;
      position += step;
    } while (position < 1500);
    return new double[] {position, area, wave};
  }
}
