package dalvik.system;

import java.lang.management.ManagementFactory;
import java.util.Timer;
import java.util.TimerTask;

/**
 * Watches the JDK's JDWP agent from outside. It has a reader thread only while a debugger is
 * connected, and that thread runs only when a command comes.
 */
final class Debugger {
  static final boolean ENABLED =
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .anyMatch(Debugger::loadsJdwp);

  private static final long POLL_MILLIS = 50;

  private static Timer watcher;
  private static long readerCpuNanos = -1;
  private static long activeAtNanos;

  private Debugger() {}

  /** Returns -1 if no debugger is connected. */
  static synchronized long millisSinceActivity() {
    if (!ENABLED) {
      return -1;
    }
    if (watcher == null) {
      watcher = new Timer("VMDebug debugger watch", true);
      TimerTask task =
          new TimerTask() {
            @Override
            public void run() {
              look();
            }
          };
      watcher.schedule(task, POLL_MILLIS, POLL_MILLIS);
    }
    return look() ? (System.nanoTime() - activeAtNanos) / 1_000_000 : -1;
  }

  private static synchronized boolean look() {
    long cpuNanos = VMDebug.cpuNanosOfThread("JDWP Command Reader");
    if (cpuNanos != readerCpuNanos) {
      readerCpuNanos = cpuNanos;
      activeAtNanos = System.nanoTime();
    }
    return cpuNanos >= 0;
  }

  private static boolean loadsJdwp(String argument) {
    return argument.matches("(?s)(-agentlib:jdwp|-Xrunjdwp|-agentpath:[^=]*libjdwp\\.so).*");
  }
}
