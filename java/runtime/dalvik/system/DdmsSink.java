package dalvik.system;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands in for a DDMS client: each chunk's data becomes a file in the directory that is named. */
final class DdmsSink {
  private static final AtomicInteger CHUNKS = new AtomicInteger();

  private DdmsSink() {}

  /** Returns null if there is no directory. */
  static String nextPath(String chunkType, String suffix) {
    String directory = System.getProperty("deoptcheck.ddms", "");
    if (directory.isEmpty()) {
      return null;
    }
    String pid = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
    String name = chunkType + "-" + pid + "-" + CHUNKS.incrementAndGet() + suffix;
    return new File(directory, name).getPath();
  }
}
