// Holds a removed String array and a removed empty array, known to the code only as Objects.
// A broken VM reallocates them with another element type or length.

import deoptcheck.Deopt;

public class ArrayType {
  public static String[] run(String name) {
    Object[] names = new String[] {name, "fir"};
    Object empty = new long[0];
    Deopt.here();
    return new String[] {(String) names[0], (String) names[1], names.getClass().getName(),
        empty.getClass().getName(), ((long[]) empty).length == 0 ? "empty" : "filled"};
  }
}
