// Holds three threads in one compiled loop, each adding to a total under a contended lock.
// A broken VM repeats or drops a round in one of them, or lets two into the lock at once.

public class SharedCounter {
  long total;

  public static long run(int seed) throws InterruptedException {
    SharedCounter counter = new SharedCounter();
    Thread second = new Thread(() -> counter.add(seed + 1));
    Thread third = new Thread(() -> counter.add(seed + 2));
    second.start();
    third.start();
    counter.add(seed);
    second.join();
    third.join();
    return counter.total;
  }

  void add(long own) {
    int state = 0;
    do {
      own = own * 31 + state;
      synchronized (this) {
        total += own;
      }
      state = (state * 5 + 1) & 8191;
    } while (state != 0);
  }
}
