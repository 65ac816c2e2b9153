// Holds an eliminated lock at a branch that was never taken, behind which its object escapes.
// A broken VM publishes the object unlocked or empty.

public class LockAtTrap {
  static LockAtTrap published;
  int value;

  public static int run(int seed) {
    LockAtTrap lock = new LockAtTrap();
    synchronized (lock) {
      lock.value = seed * 7;
      if (seed < 0) {
        published = lock;
        return Thread.holdsLock(published) ? published.value : 0;
      }
    }
    return lock.value;
  }
}
