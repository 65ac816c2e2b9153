// Holds a contended lock in one thread, while another is blocked in compiled code on entering it.
// A broken VM lets the second enter twice or not at all, or loses the owner of the lock.

import deoptcheck.Deopt;
import java.util.concurrent.locks.LockSupport;

public class BlockedOnEntry {
  long balance = 1;

  public static long run(int seed) throws InterruptedException {
    BlockedOnEntry account = new BlockedOnEntry();
    Thread other = new Thread(() -> account.deposit(seed));
    synchronized (account) {
      other.start();
      while (other.getState() != Thread.State.BLOCKED && other.isAlive()) {
        LockSupport.parkNanos(20000);
      }
      Deopt.here();
      account.balance *= 1000;
    }
    other.join();
    synchronized (account) {
      return account.balance;
    }
  }

  void deposit(int amount) {
    int[] removed = {amount * 3};
    synchronized (this) {
      balance += removed[0];
    }
  }
}
