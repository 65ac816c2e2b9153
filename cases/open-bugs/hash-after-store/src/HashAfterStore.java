// Holds an array that an unrolled loop stores into and hashes in turn.
// A broken VM gives every round the same hash, as JDK 21 to 25 still do with AVX2.

public class HashAfterStore {
  static int[] table = new int[17];

  public static long run() {
    long sum = 0;
    for (int i = 0; i < 3; i++) {
      int[] row = table;
      row[1]++;
      sum += java.util.Arrays.hashCode(row);
    }
    return sum;
  }
}
