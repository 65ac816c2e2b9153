// Holds a removed copy of an array across a test that goes both ways, so that no trap ever reads it.
// A broken VM would rebuild it from the changed original: JDK-8370416, in JDK 9 to 25.

public class Ledger {
  static int overdrafts;

  static int book(int[] balances, int amount) {
    int[] before = new int[9];
    System.arraycopy(balances, 1, before, 0, 9);
    balances[4] += amount;
    if (amount < 0) {
      overdrafts++;
    }
    return before[3];
  }

  public static void main(String[] args) {
    int[] balances = new int[16];
    long total = 0;
    for (int day = 0; day < 12000; day++) {
      total += book(balances, day % 7 - 2);
    }
    System.out.println(total + " " + overdrafts);
  }
}
