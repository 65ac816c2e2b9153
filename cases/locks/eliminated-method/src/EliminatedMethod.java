// Holds the eliminated lock of an inlined synchronized method, which has no monitorexit.
// A broken VM does not take it again, or gives it to the caller's frame, so the return throws.

import deoptcheck.Deopt;

public class EliminatedMethod {
  long balance = 100;

  public static long run(int amount) {
    EliminatedMethod account = new EliminatedMethod();
    return account.deposit(amount) * 1000 + account.deposit(amount * 2);
  }

  synchronized long deposit(int amount) {
    balance += amount;
    Deopt.here();
    return balance;
  }
}
