// Holds a fused concatenation of constants, the last of which is the one int with no opposite.
// A broken VM builds another text, as JDK 11.0.1 does.

public class SmallestInt {
  public static String run() {
    return new StringBuilder().append(Integer.MAX_VALUE).append(Integer.MIN_VALUE).toString();
  }
}
