package deoptcheck.driver;

/** The threads that a case has started. */
final class OtherThreads {
  private static final int MAX_THREADS = 4096;
  private static final int PATIENCE_MILLIS = 500;
  private static final int TRIES_WITH_A_FULL_HEAP = 10;

  private OtherThreads() {}

  /** Those that a case has left behind, which would disturb the next one. */
  static int count() {
    Thread[] threads = new Thread[Thread.activeCount() + 1];
    int count = 0;
    for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
      count += isOfTheCase(threads[i]) ? 1 : 0;
    }
    return count;
  }

  /** Waits for all but daemons. False if they in turn wait for the end of this thread. */
  static boolean join() throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        return joinAll();
      } catch (OutOfMemoryError full) {
        if (tries == TRIES_WITH_A_FULL_HEAP) {
          throw full;
        }
        // What the program has left may be waiting for its finalizers.
        Thread.sleep(PATIENCE_MILLIS);
      }
    }
  }

  private static boolean joinAll() {
    for (Thread other = oneToWaitFor(); other != null; other = oneToWaitFor()) {
      // Asked twice, since threads that join each other may be on their way to ending.
      if (!ends(other) && allJoin() && !ends(other) && allJoin()) {
        return false;
      }
    }
    return true;
  }

  static boolean ends(Thread thread) {
    try {
      thread.join(PATIENCE_MILLIS);
    } catch (InterruptedException byTheCase) {
      return false;
    }
    return !thread.isAlive();
  }

  private static Thread oneToWaitFor() {
    Thread.interrupted();
    Thread[] threads = roomForThreads();
    for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
      if (threads[i] != Thread.currentThread() && !threads[i].isDaemon()) {
        return threads[i];
      }
    }
    return null;
  }

  private static Thread[] roomForThreads() {
    return new Thread[Math.min(MAX_THREADS, 2 * Thread.activeCount())];
  }

  private static boolean isOfTheCase(Thread thread) {
    // ART puts its compiler's threads into the main group.
    return thread != Thread.currentThread() && !thread.getName().startsWith("Jit thread");
  }

  /** Then only the end of this thread could wake one of them. */
  private static boolean allJoin() {
    Thread[] threads = roomForThreads();
    boolean any = false;
    for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
      if (isOfTheCase(threads[i])) {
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
}
