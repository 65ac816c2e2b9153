// Holds an array, an index and a value at a store that assumed the array's exact type.
// A broken VM skips a store that is legal, or makes one that is not.

public class ArrayStore {
  static final Object[][] TARGETS = {new Object[2], new String[2], new Integer[2]};
  static int next;

  public static String run(int kind) {
    Object[] target = TARGETS[kind];
    try {
      target[next++] = "stored";
    } catch (ArrayStoreException expected) {
      return target[0] == null & next == 1 ? "refused" : "damaged";
    }
    return (String) target[next - 1];
  }
}
