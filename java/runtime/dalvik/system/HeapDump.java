package dalvik.system;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** HotSpot's heap dump, which it writes only to a new file whose name ends in .hprof. */
final class HeapDump implements AutoCloseable {
  private final Path directory;
  private final Path draft;

  private HeapDump(Path directory) {
    this.directory = directory;
    this.draft = directory.resolve("heap.hprof");
  }

  /** A regular file appears whole or not at all. */
  static void writeTo(File name) throws IOException {
    File file = name.getCanonicalFile();
    if (name.exists() && !name.isFile()) {
      try (FileOutputStream device = new FileOutputStream(name)) {
        copyTo(device);
      }
      return;
    }
    Path beside = Files.createTempDirectory(file.getParentFile().toPath(), ".heap-");
    try (HeapDump dump = new HeapDump(beside)) {
      Files.move(dump.write(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Leaves the descriptor open. */
  static void writeTo(FileDescriptor fd) throws IOException {
    copyTo(
        new FileOutputStream(fd) {
          // Up to JDK 11 the collector would close the stream, and the caller's descriptor too.
          @Override
          public void close() {}
        });
  }

  private static void copyTo(OutputStream out) throws IOException {
    try (HeapDump dump = new HeapDump(Files.createTempDirectory("deoptcheck-heap-"))) {
      Files.copy(dump.write(), out);
    }
  }

  private Path write() throws IOException {
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpHeap(draft.toString(), true);
    return draft;
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(draft);
    Files.delete(directory);
  }
}
