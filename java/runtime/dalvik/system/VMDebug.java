package dalvik.system;

import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/**
 * Android's debugging interface, on a VM that has the deoptcheck agent. It has the methods of 2014
 * and those that were added later. The log is standard error.
 */
public final class VMDebug {
  public static final int TRACE_COUNT_ALLOCS = 1;

  public static final int KIND_GLOBAL_ALLOCATED_OBJECTS = 1 << 0;
  public static final int KIND_GLOBAL_ALLOCATED_BYTES = 1 << 1;
  public static final int KIND_GLOBAL_FREED_OBJECTS = 1 << 2;
  public static final int KIND_GLOBAL_FREED_BYTES = 1 << 3;
  public static final int KIND_GLOBAL_GC_INVOCATIONS = 1 << 4;
  public static final int KIND_GLOBAL_CLASS_INIT_COUNT = 1 << 5;
  public static final int KIND_GLOBAL_CLASS_INIT_TIME = 1 << 6;
  public static final int KIND_GLOBAL_EXT_ALLOCATED_OBJECTS = 1 << 12;
  public static final int KIND_GLOBAL_EXT_ALLOCATED_BYTES = 1 << 13;
  public static final int KIND_GLOBAL_EXT_FREED_OBJECTS = 1 << 14;
  public static final int KIND_GLOBAL_EXT_FREED_BYTES = 1 << 15;

  public static final int KIND_THREAD_ALLOCATED_OBJECTS = 1 << 16;
  public static final int KIND_THREAD_ALLOCATED_BYTES = 1 << 17;
  public static final int KIND_THREAD_FREED_OBJECTS = 1 << 18;
  public static final int KIND_THREAD_FREED_BYTES = 1 << 19;
  public static final int KIND_THREAD_GC_INVOCATIONS = 1 << 20;
  public static final int KIND_THREAD_CLASS_INIT_COUNT = 1 << 21;
  public static final int KIND_THREAD_CLASS_INIT_TIME = 1 << 22;
  public static final int KIND_THREAD_EXT_ALLOCATED_OBJECTS = 1 << 28;
  public static final int KIND_THREAD_EXT_ALLOCATED_BYTES = 1 << 29;
  public static final int KIND_THREAD_EXT_FREED_OBJECTS = 1 << 30;
  public static final int KIND_THREAD_EXT_FREED_BYTES = 1 << 31;

  public static final int KIND_ALL_COUNTS = 0xffffffff;

  private static final int DEFAULT_BUFFER_SIZE = 8 * 1024 * 1024;

  private VMDebug() {}

  /** Where a low-overhead trace would go. */
  public static final class TraceDestination {
    private TraceDestination() {}

    public static TraceDestination fromFileName(String name) {
      return new TraceDestination();
    }

    public static TraceDestination fromFileDescriptor(FileDescriptor fd) {
      return new TraceDestination();
    }
  }

  /** A method's place in a file of machine code. HotSpot has none, so none is ever made. */
  public abstract static class ExecutableMethodFileOffsets {
    private ExecutableMethodFileOffsets() {}

    public abstract String getContainerPath();

    public abstract long getContainerOffset();

    public abstract long getMethodOffset();
  }

  public static void startMethodTracing() {
    throw new UnsupportedOperationException();
  }

  /** Starts tracing all threads. The file is written at the stop, and may be deleted before. */
  public static void startMethodTracing(
      String name, int bufferSize, int flags, boolean sampling, int intervalUs) {
    int size = checkedSize(bufferSize);
    startTrace(tracePath(name), null, size, flags, checkedInterval(sampling, intervalUs), false);
  }

  public static void startMethodTracing(
      String name, FileDescriptor fd, int bufferSize, int flags, boolean sampling, int intervalUs) {
    startMethodTracing(name, fd, bufferSize, flags, sampling, intervalUs, false);
  }

  /** Writes to a duplicate of the descriptor, so the caller may close its own at once. */
  public static void startMethodTracing(
      String name,
      FileDescriptor fd,
      int bufferSize,
      int flags,
      boolean sampling,
      int intervalUs,
      boolean streaming) {
    Objects.requireNonNull(fd, "fd == null");
    int size = checkedSize(bufferSize);
    startTrace(null, fd, size, flags, checkedInterval(sampling, intervalUs), streaming);
  }

  /** The trace goes to the DDMS directory at the stop, or is dropped if there is none. */
  public static void startMethodTracingDdms(
      int bufferSize, int flags, boolean sampling, int intervalUs) {
    int size = checkedSize(bufferSize);
    int interval = checkedInterval(sampling, intervalUs);
    startTrace(DdmsSink.nextPath("MPSE", ".trace"), null, size, flags, interval, false);
  }

  /** Returns 0 if tracing is off, 1 for method tracing and 2 for sampling. */
  public static native int getMethodTracingMode();

  public static native void stopMethodTracing();

  public static void startEmulatorTracing() {
    logUnimplemented("startEmulatorTracing");
  }

  public static void stopEmulatorTracing() {
    logUnimplemented("stopEmulatorTracing");
  }

  // Low-overhead tracing needs hooks in compiled code. An ART built without them also only logs.

  public static void startLowOverheadTraceForAllMethods() {
    logUnimplemented("startLowOverheadTraceForAllMethods");
  }

  public static void startLowOverheadTraceForLongRunningMethods(long durationNanos) {
    logUnimplemented("startLowOverheadTraceForLongRunningMethods");
  }

  public static void stopLowOverheadTrace() {
    logUnimplemented("stopLowOverheadTrace");
  }

  public static void dumpLowOverheadTrace(TraceDestination destination) {
    logUnimplemented("dumpLowOverheadTrace");
  }

  public static native long threadCpuTimeNanos();

  /** Sets all counts to 0 and starts counting. */
  public static native void startAllocCounting();

  public static native void stopAllocCounting();

  /** Returns the count for one KIND_ constant. Times are in microseconds. */
  public static native int getAllocCount(int kind);

  public static native void resetAllocCount(int kinds);

  public static int setAllocationLimit(int limit) {
    return -1;
  }

  public static int setGlobalAllocationLimit(int limit) {
    return -1;
  }

  public static native void startInstructionCounting();

  public static native void stopInstructionCounting();

  /** Fills the array, whose index is the JVM's opcode. */
  public static native void getInstructionCount(int[] counts);

  public static native void resetInstructionCount();

  public static native int getLoadedClassCount();

  /** Flag 2 adds each class's loader, 4 whether it is initialized, and 1 both and its methods. */
  public static native void printLoadedClasses(int flags);

  public static long countInstancesOfClass(Class<?> type, boolean assignable) {
    return type == null ? 0 : countInstances(type, assignable);
  }

  public static long[] countInstancesOfClasses(Class<?>[] types, boolean assignable) {
    long[] counts = new long[types.length];
    for (int i = 0; i < types.length; i++) {
      counts[i] = countInstancesOfClass(types[i], assignable);
    }
    return counts;
  }

  public static Object[][] getInstancesOfClasses(Class<?>[] types, boolean assignable) {
    Object[][] instances = new Object[types.length][];
    for (int i = 0; i < types.length; i++) {
      instances[i] = types[i] == null ? new Object[0] : listInstances(types[i], assignable);
    }
    return instances;
  }

  public static void dumpHprofData(String name) throws IOException {
    dumpHprofData(Objects.requireNonNull(name, "filename == null"), null);
  }

  /** Writes to the descriptor if there is one, and otherwise to the name. */
  public static void dumpHprofData(String name, FileDescriptor fd) throws IOException {
    if (fd != null) {
      HeapDump.writeTo(fd);
    } else {
      HeapDump.writeTo(new File(Objects.requireNonNull(name, "fileName == null && fd == null")));
    }
  }

  public static void dumpHprofDataDdms() {
    String path = DdmsSink.nextPath("HPDS", ".hprof");
    if (path == null) {
      return;
    }
    try {
      dumpHprofData(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Gives size, allocated and free bytes for the application's space, then 0 for the zygote and
   * large-object spaces, which HotSpot lacks. An array of fewer than nine is left as it is.
   */
  public static void getHeapSpaceStats(long[] data) {
    if (data.length < 9) {
      return;
    }
    Arrays.fill(data, 0, 9, 0);
    data[0] = Runtime.getRuntime().totalMemory();
    data[2] = Math.min(Runtime.getRuntime().freeMemory(), data[0]);
    data[1] = data[0] - data[2];
  }

  /** Returns null for a name that is not known. */
  public static String getRuntimeStat(String name) {
    return getRuntimeStats().get(Objects.requireNonNull(name, "statName == null"));
  }

  public static Map<String, String> getRuntimeStats() {
    return RuntimeStats.read();
  }

  public static native void dumpReferenceTables();

  /** HotSpot, like ART, has no register maps to prime. */
  public static boolean cacheRegisterMap(String classAndMethodDescriptor) {
    return false;
  }

  public static ExecutableMethodFileOffsets getExecutableMethodFileOffsets(Method method) {
    return getExecutableMethodFileOffsets((Executable) method);
  }

  /** Returns null, as ART does for a method that was not compiled ahead of time. */
  public static ExecutableMethodFileOffsets getExecutableMethodFileOffsets(Executable method) {
    Objects.requireNonNull(method, "method == null");
    return null;
  }

  /** HotSpot's JDWP agent sends that event itself, and waits there if it has suspend=y. */
  public static void suspendAllAndSendVmStart() {
    logUnimplemented("suspendAllAndSendVmStart");
  }

  public static boolean isDebuggingEnabled() {
    return Debugger.ENABLED;
  }

  public static boolean isDebuggerConnected() {
    return Debugger.millisSinceActivity() >= 0;
  }

  /** Returns the milliseconds since the debugger's last command, or -1 with no debugger. */
  public static long lastDebuggerActivity() {
    return Debugger.millisSinceActivity();
  }

  public static String[] getVmFeatureList() {
    return new String[] {
      "method-trace-profiling",
      "method-trace-profiling-streaming",
      "method-sample-profiling",
      "hprof-heap-dump",
      "hprof-heap-dump-streaming"
    };
  }

  public static void attachAgent(String agent) throws IOException {
    attachAgent(agent, null);
  }

  /** Loads LIBRARY or LIBRARY=OPTIONS. A class loader has no library path here, and is not used. */
  public static void attachAgent(String agent, ClassLoader loader) throws IOException {
    String[] parts = Objects.requireNonNull(agent, "agent == null").split("=", 2);
    loadAgent(parts[0], parts.length > 1 ? parts[1] : "");
  }

  /** Prints this thread's stack, then aborts the process. */
  public static void crash() {
    new Throwable("Crashing runtime on request, in " + Thread.currentThread()).printStackTrace();
    abort();
  }

  /** Does nothing but offer a native debugger a place for a breakpoint. */
  public static native void infopoint(int id);

  // HotSpot hides no API, tracks no allocation stacks and has no DDMS client to notify.

  public static void allowHiddenApiReflectionFrom(Class<?> type) {}

  public static void setAllocTrackerStackDepth(int depth) {}

  public static void setCurrentProcessName(String name) {}

  public static void addApplication(String packageName) {}

  public static void removeApplication(String packageName) {}

  public static void setUserId(int userId) {}

  public static void setWaitingForDebugger(boolean waiting) {}

  // The names that ART's traces give to a collection and to class preparation. Never called.

  private static void startGC() {}

  private static void startClassPrep() {}

  private static int checkedSize(int bufferSize) {
    if (bufferSize != 0 && bufferSize < 1024) {
      throw new IllegalArgumentException("buffer size < 1024: " + bufferSize);
    }
    return bufferSize == 0 ? DEFAULT_BUFFER_SIZE : bufferSize;
  }

  private static int checkedInterval(boolean sampling, int intervalUs) {
    if (sampling && intervalUs <= 0) {
      throw new RuntimeException("Invalid sampling interval: " + intervalUs);
    }
    return sampling ? intervalUs : 0;
  }

  private static String tracePath(String name) {
    if (name != null && name.indexOf('/') >= 0) {
      return name;
    }
    String fallback = new File("/sdcard").isDirectory() ? "/sdcard" : ".";
    String directory = System.getProperty("deoptcheck.sdcard", fallback);
    return new File(directory, name == null || name.isEmpty() ? "dmtrace.trace" : name).getPath();
  }

  private static void logUnimplemented(String method) {
    System.err.println("VMDebug." + method + " is not implemented on this VM");
  }

  /** With neither a path nor a descriptor, the trace is dropped. Interval 0 traces every call. */
  private static native void startTrace(
      String path, FileDescriptor fd, int bufferSize, int flags, int intervalUs, boolean streaming);

  private static native long countInstances(Class<?> type, boolean assignable);

  private static native Object[] listInstances(Class<?> type, boolean assignable);

  private static native void loadAgent(String library, String options) throws IOException;

  /** Returns -1 if there is none. Unlike the library, it also sees the threads of agents. */
  static native long cpuNanosOfThread(String name);

  private static native void abort();
}
