/** A program with known calls: fib 1,973 times on its main thread and 177 times on another. */
public final class Traced {
  private Traced() {}

  private static int fib(int n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
  }

  public static void main(String[] args) throws InterruptedException {
    Thread side = new Thread("side") {
      @Override
      public void run() {
        fib(10);
      }
    };
    side.start();
    fib(15);
    side.join();
  }
}
