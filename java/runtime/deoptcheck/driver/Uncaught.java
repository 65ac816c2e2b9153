package deoptcheck.driver;

import java.util.ArrayList;
import java.util.List;

/** Notes the exceptions that end a case's threads, and prints them as the VM would. */
final class Uncaught implements Thread.UncaughtExceptionHandler {
  private static final Uncaught HANDLER = new Uncaught();
  private static final List<Throwable> NOTED = new ArrayList<>();

  private Uncaught() {}

  static void install() {
    Thread.setDefaultUncaughtExceptionHandler(HANDLER);
  }

  /** What the VM does with the exception that ends main. */
  static void dispatch(Throwable thrown) {
    Thread main = Thread.currentThread();
    main.getUncaughtExceptionHandler().uncaughtException(main, thrown);
  }

  static Throwable[] take() {
    synchronized (NOTED) {
      Throwable[] all = NOTED.toArray(new Throwable[0]);
      NOTED.clear();
      return all;
    }
  }

  @Override
  public void uncaughtException(Thread thread, Throwable thrown) {
    if (!Program.isMain(thread)) {
      synchronized (NOTED) {
        NOTED.add(thrown);
      }
    }
    Program.isEventful = true;
    System.err.print("Exception in thread \"" + thread.getName() + "\" ");
    thrown.printStackTrace();
  }
}
