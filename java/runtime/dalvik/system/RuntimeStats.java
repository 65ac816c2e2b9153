package dalvik.system;

import com.sun.management.ThreadMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/** Those of ART's statistics that HotSpot has figures for. */
final class RuntimeStats {
  private static final Map<Long, Long> BYTES_BY_THREAD = new HashMap<>();

  private RuntimeStats() {}

  static Map<String, String> read() {
    long count = 0;
    long millis = 0;
    long concurrentCount = 0;
    long concurrentMillis = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      count += collector.getCollectionCount();
      millis += collector.getCollectionTime();
      // ZGC and Shenandoah have one bean for their concurrent cycles and one for their pauses.
      if (collector.getName().endsWith("Cycles")) {
        concurrentCount += collector.getCollectionCount();
        concurrentMillis += collector.getCollectionTime();
      }
    }
    long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    long allocated = allocatedBytes();

    Map<String, String> stats = new HashMap<>();
    stats.put("art.gc.gc-count", Long.toString(count));
    stats.put("art.gc.gc-time", Long.toString(millis));
    stats.put("art.gc.blocking-gc-count", Long.toString(count - concurrentCount));
    stats.put("art.gc.blocking-gc-time", Long.toString(millis - concurrentMillis));
    stats.put("art.gc.bytes-allocated", Long.toString(allocated));
    stats.put("art.gc.bytes-freed", Long.toString(Math.max(allocated - used, 0)));
    return stats;
  }

  private static synchronized long allocatedBytes() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    // JDK 8u472 has the total too, but it grew by seven times what one thread allocated.
    if (System.getProperty("java.specification.version").startsWith("1.")) {
      return sumOverThreads(threads);
    }
    try {
      return (Long) ThreadMXBean.class.getMethod("getTotalThreadAllocatedBytes").invoke(threads);
    } catch (ReflectiveOperationException olderJdk) {
      return sumOverThreads(threads);
    }
  }

  /** An ended thread keeps the figure that was last read for it. */
  private static long sumOverThreads(ThreadMXBean threads) {
    for (long id : threads.getAllThreadIds()) {
      long bytes = threads.getThreadAllocatedBytes(id);
      if (bytes > 0) {
        BYTES_BY_THREAD.put(id, bytes);
      }
    }
    long sum = 0;
    for (long bytes : BYTES_BY_THREAD.values()) {
      sum += bytes;
    }
    return sum;
  }
}
