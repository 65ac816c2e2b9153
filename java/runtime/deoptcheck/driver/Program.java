package deoptcheck.driver;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** Gives each call of a program's main what the java launcher would give a process. */
public final class Program {
  private static final int MAX_THREADS = 4096;
  private static final int PATIENCE_MILLIS = 500;

  private static PrintStream out;
  private static Thread mainThread;
  private static boolean exited;
  private static int exitStatus;

  /** Read by the harness, whose thread never ends as that of main would. */
  private static boolean waitsForMain;

  private Program() {}

  /** Unwinds main in place of ending the VM. */
  private static final class Exit extends Error {
    private static final long serialVersionUID = 1L;
  }

  /** The process's stdout, which the harness reads. Closing this leaves it open. */
  private static final class Stdout extends OutputStream {
    private static final OutputStream FILE = new FileOutputStream(FileDescriptor.out);

    @Override
    public void write(int value) throws IOException {
      FILE.write(value);
    }

    @Override
    public void write(byte[] bytes, int start, int count) throws IOException {
      FILE.write(bytes, start, count);
    }
  }

  /** Stands in for System.exit in a program that is to be run more than once. */
  public static void exit(int status) {
    if (Thread.currentThread() != mainThread) {
      System.exit(status);
    }
    if (!exited) {
      exited = true;
      exitStatus = status;
      // What handlers print on the way out would never have been printed.
      out.close();
    }
    throw new Exit();
  }

  /** Stands in for Runtime.exit. */
  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  /** Stands in for Runtime.halt. */
  public static void halt(Runtime runtime, int status) {
    exit(status);
  }

  /** Stands in for Runtime.addShutdownHook. */
  public static void addShutdownHook(Runtime runtime, Thread hook) {
    runtime.addShutdownHook(hook);
  }

  /** Stands in for Runtime.removeShutdownHook. */
  public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
    return runtime.removeShutdownHook(hook);
  }

  static void begin() throws IOException {
    mainThread = Thread.currentThread();
    exited = false;
    waitsForMain = false;
    ArtTestNatives.loaded = false;
    out = new PrintStream(new BufferedOutputStream(new Stdout(), 8192), true, "UTF-8");
    System.setOut(out);
  }

  /** Waits for the program's threads, and flushes its output. */
  static void end() {
    while (!exited && !waitsForMain && joinOneThread()) {
      continue;
    }
    System.out.flush();
    out.close();
  }

  /** Those that a case has left behind, which would disturb the next one. */
  static int otherThreads() {
    Thread[] threads = new Thread[Thread.activeCount() + 1];
    int count = 0;
    for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
      count += isAnotherOfTheCase(threads[i]) ? 1 : 0;
    }
    return count;
  }

  private static Thread[] roomForThreads() {
    return new Thread[Math.min(MAX_THREADS, 2 * Thread.activeCount())];
  }

  private static boolean isAnotherOfTheCase(Thread thread) {
    // ART puts its compiler's threads into the main group.
    return thread != Thread.currentThread() && !thread.getName().startsWith("Jit thread");
  }

  private static boolean ends(Thread thread) throws InterruptedException {
    thread.join(PATIENCE_MILLIS);
    return !thread.isAlive();
  }

  /** Then only the end of this thread could wake one of them. */
  private static boolean allOthersJoin() {
    Thread[] threads = roomForThreads();
    boolean any = false;
    for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
      if (isAnotherOfTheCase(threads[i])) {
        if (threads[i].getState() != Thread.State.WAITING || !isInJoin(threads[i])) {
          return false;
        }
        any = true;
      }
    }
    return any;
  }

  private static boolean isInJoin(Thread thread) {
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frame.getClassName().equals("java.lang.Thread") && frame.getMethodName().equals("join")) {
        return true;
      }
    }
    return false;
  }

  private static boolean joinOneThread() {
    Thread.interrupted();
    Thread[] threads = roomForThreads();
    for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
      Thread other = threads[i];
      if (other != mainThread && !other.isDaemon()) {
        try {
          // Asked twice, since threads that join each other may be on their way to ending.
          waitsForMain = !ends(other) && allOthersJoin() && !ends(other) && allOthersJoin();
        } catch (InterruptedException again) {
          return true;
        }
        return true;
      }
    }
    return false;
  }
}
