// Holds the stages and the running sum of a stream, in many inlined frames of the class library.
// A broken VM loses a stage's link to the next, or feeds an element through twice.

import deoptcheck.Deopt;
import java.util.stream.IntStream;

public class StreamPipeline {
  public static long run(int seed) {
    return IntStream.range(0, 4).filter(n -> n != 1).mapToLong(n -> stop(n + seed))
        .reduce(1, (total, n) -> total * 100 + n);
  }

  static long stop(int value) {
    Deopt.here();
    return value * 3L;
  }
}
