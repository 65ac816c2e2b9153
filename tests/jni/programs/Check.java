import java.util.Objects;
import java.util.concurrent.Callable;

/** Runs the public static methods that its arguments name, as Class.method, and prints failures. */
public final class Check {
  private Check() {}

  interface Action {
    void run() throws Exception;
  }

  public static void main(String[] args) throws Exception {
    for (String name : args) {
      String[] parts = name.split("\\.");
      try {
        Class.forName(parts[0]).getMethod(parts[1]).invoke(null);
        System.out.println("passed " + name);
      } catch (ReflectiveOperationException e) {
        System.out.println("FAILED " + name);
        (e.getCause() != null ? e.getCause() : e).printStackTrace(System.out);
      }
    }
  }

  static void equal(long expected, long actual) {
    within(expected, expected, actual);
  }

  static void same(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("expected " + expected + ", got " + actual);
    }
  }

  static void within(long least, long most, long actual) {
    if (actual < least || actual > most) {
      throw new AssertionError("expected " + least + " to " + most + ", got " + actual);
    }
  }

  /** The exception's text must begin with the expected one. */
  static void throwsLike(String expected, Action action) {
    String actual = "no exception";
    try {
      action.run();
    } catch (Exception e) {
      actual = e.toString();
    }
    same(expected, actual.startsWith(expected) ? expected : actual);
  }

  static void eventually(Callable<Boolean> condition) throws Exception {
    for (int i = 0; !condition.call(); i++) {
      within(0, 6000, i);
      Thread.sleep(10);
    }
  }

  static void inThreads(int count, Runnable body) throws InterruptedException {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      threads[i] = new Thread(body, "worker-" + i);
      threads[i].setUncaughtExceptionHandler((thread, e) -> System.out.println("FAILED " + e));
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
