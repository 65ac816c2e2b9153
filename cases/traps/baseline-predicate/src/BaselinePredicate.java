// Holds a wide value before three stores whose range checks C1 has merged, as it does with no C2.
// A broken VM throws before the stores that are in range, or makes the one that is not.

public class BaselinePredicate {
  public static long run(int index) {
    long[] slots = new long[4];
    try {
      store(slots, index, index * 0x100000001L);
    } catch (ArrayIndexOutOfBoundsException outside) {
      slots[0] = 1;
    }
    return slots[0] + slots[2] * 3 + slots[3] * 5;
  }

  static void store(long[] slots, int index, long wide) {
    slots[index] = wide;
    slots[index + 1] = wide + 1;
    slots[index + 2] = wide + 2;
  }
}
