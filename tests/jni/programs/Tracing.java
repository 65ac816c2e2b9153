import dalvik.system.VMDebug;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Leaves traces in the working directory, for the test to read. */
public final class Tracing {
  static Object kept;

  private Tracing() {}

  private static void trace(String name, int bufferSize, int flags, int n) {
    VMDebug.startMethodTracing(name, bufferSize, flags, false, 0);
    Work.fibAndFail(n);
    Check.equal(1, VMDebug.getMethodTracingMode());
    VMDebug.stopMethodTracing();
    Check.equal(0, VMDebug.getMethodTracingMode());
  }

  private static void startOnFd(String name, int bufferSize, boolean streaming) throws Exception {
    try (FileOutputStream out = new FileOutputStream(name)) {
      VMDebug.startMethodTracing("ignored", out.getFD(), bufferSize, 0, false, 0, streaming);
    }
  }

  public static void byName() {
    Work.fibAndFail(1);
    trace("./named.trace", 0, 0, 10);
    trace("./wall.trace", 0, 0x10, 10);
    trace("./cpu.trace", 0, 0x100, 10);
    trace("./full.trace", 1024, 0, 10);
    new File("card").mkdir();
    System.setProperty("deoptcheck.sdcard", "card");
    trace("bare.trace", 0, 0, 10);
    trace(null, 0, 0, 10);
  }

  public static void byDescriptor() throws Exception {
    try (FileOutputStream out = new FileOutputStream("fd.trace")) {
      VMDebug.startMethodTracing("ignored", out.getFD(), 0, 0, false, 0);
    }
    Work.fibAndFail(10);
    VMDebug.stopMethodTracing();

    startOnFd("stream.trace", 1024, true);
    Work.fibAndFail(15);
    Check.within(1024, Long.MAX_VALUE, new File("stream.trace").length());
    VMDebug.stopMethodTracing();
  }

  public static void toDdms() {
    VMDebug.startMethodTracingDdms(0, 0, false, 0);
    Check.equal(1, VMDebug.getMethodTracingMode());
    VMDebug.stopMethodTracing();
    new File("ddms").mkdir();
    System.setProperty("deoptcheck.ddms", "ddms");
    VMDebug.startMethodTracingDdms(0, 0, false, 0);
    Work.fibAndFail(10);
    VMDebug.stopMethodTracing();
  }

  public static void sampling() throws Exception {
    VMDebug.startMethodTracing("./sampled.trace", 0, 0, true, 1000);
    Check.equal(2, VMDebug.getMethodTracingMode());
    Work.sleepDeep(1500);
    VMDebug.stopMethodTracing();
  }

  public static void countingAllocations() {
    VMDebug.startMethodTracing("./allocs.trace", 0, VMDebug.TRACE_COUNT_ALLOCS, false, 0);
    for (int i = 0; i < 1000; i++) {
      kept = new long[6];
    }
    System.gc();
    VMDebug.stopMethodTracing();
  }

  public static void badArguments() {
    Check.throwsLike("java.lang.UnsupportedOperationException", VMDebug::startMethodTracing);
    Check.throwsLike(
        "java.lang.IllegalArgumentException: buffer size < 1024: 1023",
        () -> VMDebug.startMethodTracing("./x", 1023, 0, false, 0));
    Check.throwsLike(
        "java.lang.NullPointerException: fd == null",
        () -> VMDebug.startMethodTracing("x", null, 0, 0, false, 0));
    Check.throwsLike(
        "java.lang.RuntimeException: Invalid file descriptor",
        () -> VMDebug.startMethodTracing("x", new FileDescriptor(), 0, 0, false, 0));
    Check.throwsLike(
        "java.lang.RuntimeException: Invalid sampling interval: 0",
        () -> VMDebug.startMethodTracingDdms(0, 0, true, 0));
    Check.throwsLike(
        "java.lang.RuntimeException: Unable to open trace file 'missing/x'",
        () -> VMDebug.startMethodTracing("missing/x", 0, 0, false, 0));
    Check.equal(0, VMDebug.getMethodTracingMode());
  }

  public static void twice() {
    VMDebug.stopMethodTracing();
    VMDebug.startMethodTracing("./twice.trace", 0, 0, false, 0);
    Work.fibAndFail(10);
    VMDebug.startMethodTracing("./second.trace", 0, 0, true, 1000);
    Check.equal(1, VMDebug.getMethodTracingMode());
    VMDebug.stopMethodTracing();
    VMDebug.stopMethodTracing();
    Check.same(false, new File("second.trace").exists());
  }

  public static void passingThreads() throws Exception {
    for (boolean streaming : new boolean[] {false, true}) {
      startOnFd(streaming ? "threads-stream.trace" : "threads.trace", 0, streaming);
      Check.inThreads(20, () -> Work.fibAndFail(10));
      VMDebug.stopMethodTracing();
    }
  }

  public static void fullDisk() throws Exception {
    for (boolean streaming : new boolean[] {false, true}) {
      startOnFd("/dev/full", 1024, streaming);
      Work.fib(12);
      Check.throwsLike(
          "java.lang.RuntimeException: cannot write the trace: No space left",
          VMDebug::stopMethodTracing);
      Check.equal(0, VMDebug.getMethodTracingMode());
    }
    trace("./after-full.trace", 0, 0, 10);
  }

  public static void toggling() throws Exception {
    new File("toggled").mkdir();
    AtomicInteger next = new AtomicInteger();
    Check.inThreads(
        16,
        () -> {
          for (int i = 0; i < 12; i++) {
            int number = next.getAndIncrement();
            try (FileOutputStream out = new FileOutputStream(new File("toggled", "" + number))) {
              VMDebug.startMethodTracing("", out.getFD(), 65536, 0, i % 4 == 3, 100, i % 3 == 1);
            } catch (IOException e) {
              throw new AssertionError(e);
            }
            Work.fibAndFail(8);
            VMDebug.stopMethodTracing();
          }
        });
    Check.equal(0, VMDebug.getMethodTracingMode());
  }

  public static void neverStopped() {
    VMDebug.startMethodTracing("./at-exit.trace", 0, 0, false, 0);
    Work.fibAndFail(10);
  }
}
