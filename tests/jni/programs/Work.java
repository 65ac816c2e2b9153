import dalvik.system.VMDebug;

/** Calls whose numbers are known: fib(n) is entered 177 times for 10, and 21,891 times for 20. */
public final class Work {
  private Work() {}

  static int fib(int n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
  }

  static void fail() {
    throw new IllegalStateException();
  }

  static void fibAndFail(int n) {
    fib(n);
    try {
      fail();
    } catch (IllegalStateException expected) {
      return;
    }
  }

  static void sleepDeep(int depth) throws InterruptedException {
    if (depth == 1) {
      Thread.sleep(500);
    } else {
      sleepDeep(depth - 1);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    fibAndFail(20);
    System.out.println("worked");
    if (args.length > 0) {
      sleepDeep(3);
      if (args[0].equals("crash")) {
        VMDebug.crash();
      }
      System.exit(Integer.parseInt(args[0]));
    }
  }
}
