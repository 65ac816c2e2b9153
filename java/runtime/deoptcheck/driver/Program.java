package deoptcheck.driver;

import java.io.FileDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Gives each call of a case what the java launcher would give a process. */
public final class Program {
  /** Something has happened that end() must see to. The harness spares itself the call if not. */
  static volatile boolean isEventful;

  private static final List<Thread> HOOKS = new ArrayList<>();

  private static StandardStream out;
  private static StandardStream err;
  private static Thread mainThread;

  /** The program runs once, so it may end the VM. */
  private static boolean isLaunched;

  private static boolean isShuttingDown;
  private static boolean exited;
  private static int exitStatus;

  private Program() {}

  /** Unwinds main in place of ending the VM. */
  private static final class Exit extends Error {
    private static final long serialVersionUID = 1L;
  }

  /** Stands in for System.exit in a program that is to be run more than once. */
  public static void exit(int status) {
    if (mayEndVm()) {
      System.exit(status);
    }
    runHooks();
    throw unwind(status);
  }

  /** Stands in for Runtime.exit. */
  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  /** Stands in for Runtime.halt. */
  public static void halt(Runtime runtime, int status) {
    if (mayEndVm()) {
      runtime.halt(status);
    }
    throw unwind(status);
  }

  /** Stands in for Runtime.addShutdownHook. */
  public static void addShutdownHook(Runtime runtime, Thread hook) {
    // The VM's own method knows which hooks to refuse.
    runtime.addShutdownHook(hook);
    if (isLaunched) {
      return;
    }
    runtime.removeShutdownHook(hook);
    synchronized (HOOKS) {
      requireRunning();
      if (HOOKS.contains(hook)) {
        throw new IllegalArgumentException("Hook previously registered");
      }
      HOOKS.add(hook);
    }
    isEventful = true;
  }

  /** Stands in for Runtime.removeShutdownHook. */
  public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
    synchronized (HOOKS) {
      requireRunning();
      return HOOKS.remove(hook) || runtime.removeShutdownHook(hook);
    }
  }

  static boolean isMain(Thread thread) {
    return thread == mainThread;
  }

  /** Before the only call that this VM will make. */
  static void launch() {
    isLaunched = true;
    mainThread = Thread.currentThread();
    Statics.stopSaving();
    Uncaught.install();
  }

  /** Before one call of many. */
  static void begin() throws IOException {
    if (out == null) {
      out = new StandardStream(FileDescriptor.out);
      err = new StandardStream(FileDescriptor.err);
    }
    out.reopen();
    err.reopen();
    System.setOut(out);
    System.setErr(err);
    mainThread = Thread.currentThread();
    mainThread.setUncaughtExceptionHandler(null);
    Uncaught.install();
    synchronized (HOOKS) {
      HOOKS.clear();
      isShuttingDown = false;
    }
    exited = false;
    ArtTestNatives.loaded = false;
    isEventful = false;
  }

  /** After such a call. */
  static void end() {
    runHooks();
    out.flush();
    err.flush();
  }

  private static boolean mayEndVm() {
    return isLaunched || !isMain(Thread.currentThread());
  }

  private static void requireRunning() {
    if (isShuttingDown) {
      throw new IllegalStateException("Shutdown in progress");
    }
  }

  private static Exit unwind(int status) {
    if (!exited) {
      exited = true;
      exitStatus = status;
      // What handlers print on the way out would never have been printed.
      out.close();
      err.close();
    }
    return new Exit();
  }

  private static void runHooks() {
    Thread[] hooks;
    synchronized (HOOKS) {
      if (HOOKS.isEmpty() || exited) {
        return;
      }
      isShuttingDown = true;
      hooks = HOOKS.toArray(new Thread[0]);
      HOOKS.clear();
    }
    for (Thread hook : hooks) {
      hook.start();
    }
    for (Thread hook : hooks) {
      while (hook.isAlive()) {
        OtherThreads.ends(hook);
      }
    }
  }
}
