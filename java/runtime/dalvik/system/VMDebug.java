package dalvik.system;

/** Android's debugging interface, on a VM that has the deoptcheck agent. */
public final class VMDebug {
  private static final int DEFAULT_BUFFER_SIZE = 8 * 1024 * 1024;

  private VMDebug() {}

  /** Starts tracing all threads. The file is written at the stop, and may be deleted before. */
  public static void startMethodTracing(
      String name, int bufferSize, int flags, boolean sampling, int intervalUs) {
    if (name == null) {
      throw new NullPointerException("traceFileName == null");
    }
    if (bufferSize != 0 && bufferSize < 1024) {
      throw new IllegalArgumentException("buffer size < 1024: " + bufferSize);
    }
    if (sampling && intervalUs <= 0) {
      throw new RuntimeException("Invalid sampling interval: " + intervalUs);
    }
    startMethodTracingFilename(
        name, bufferSize == 0 ? DEFAULT_BUFFER_SIZE : bufferSize, sampling ? intervalUs : 0);
  }

  public static native void stopMethodTracing();

  /** Returns 0 if tracing is off, 1 for method tracing and 2 for sampling. */
  public static native int getMethodTracingMode();

  private static native void startMethodTracingFilename(String name, int bufferSize, int interval);
}
