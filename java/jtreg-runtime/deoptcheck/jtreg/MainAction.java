package deoptcheck.jtreg;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Calls a test's main, and ends the VM with the status that jtreg gives such an ending. */
public final class MainAction {
  private static final int DECLINED = 94;
  private static final int PASSED = 95;
  private static final int FAILED = 97;

  private MainAction() {}

  /** Takes the test's class, and then its arguments. */
  public static void main(String[] args) throws InterruptedException {
    ThreadGroup group =
        new ThreadGroup("MainThreadGroup") {
          @Override
          public void uncaughtException(Thread thread, Throwable thrown) {
            if (!thrown.getClass().getName().equals("java.lang.ThreadDeath")) {
              end(thrown);
            }
          }
        };
    Runnable test =
        new Runnable() {
          @Override
          public void run() {
            callMain(args[0], Arrays.copyOfRange(args, 1, args.length));
          }
        };
    Thread thread = new Thread(group, test, "MainThread");
    thread.start();
    thread.join();
    System.exit(PASSED);
  }

  private static void callMain(String name, String[] args) {
    try {
      Method main = Class.forName(name).getMethod("main", String[].class);
      compileAhead(main);
      main.invoke(null, (Object) args);
    } catch (InvocationTargetException e) {
      end(e.getCause());
    } catch (ReflectiveOperationException e) {
      end(e);
    }
  }

  private static void compileAhead(Method main) throws ReflectiveOperationException {
    try {
      Class.forName("java.lang.DeoptcheckHooks")
          .getMethod("compileAhead", Method.class)
          .invoke(null, main);
    } catch (ClassNotFoundException isNotStressed) {
      return;
    }
  }

  private static void end(Throwable thrown) {
    boolean isDeclined = thrown.getClass().getName().equals("jtreg.SkippedException");
    try {
      if (isDeclined) {
        System.err.println(thrown.getMessage());
      } else {
        thrown.printStackTrace();
      }
    } finally {
      System.exit(isDeclined ? DECLINED : FAILED);
    }
  }
}
