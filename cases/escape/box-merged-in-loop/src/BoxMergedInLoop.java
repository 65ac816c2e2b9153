// Holds one of two boxes in an inner loop, where only a branch that was never taken reads it.
// A broken VM crashes in its register allocator, as JDK 8.0.112 does.

public class BoxMergedInLoop {
  static class Plain {}

  static class Wider extends Plain {}

  static Object[] things = {new Plain(), new Wider()};
  static long sum;

  // Gives Integer.valueOf a profile with cached and with new boxes.
  static void boxEitherWay() {
    for (int i = 0; i < 40; i++) sum += Integer.valueOf(i * 9 - 140);
  }

  public static long run(int rare) {
    boxEitherWay();
    for (int outer = Integer.MAX_VALUE - 5; outer < Integer.MAX_VALUE; outer++) {
      for (int inner = 0; inner < 9; inner++) {
        Integer one = 1;
        Integer either = things[1] instanceof Plain[] ? one : Integer.valueOf(inner ^ outer);
        if ((rare & 64) != 0) sum += 3 * either;
      }
    }
    return sum;
  }
}
