package deoptcheck.builder.common;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Writes jars. The same files give the same bytes. */
public final class JarWriter {
  private static final long ENTRY_TIME = 1_000_000_000_000L;

  private JarWriter() {}

  /** Without compression: workers open it for every run. */
  public static void store(String path, Map<String, byte[]> files) throws IOException {
    store(path, files, 1);
  }

  /** Each file starts at a multiple of the alignment, so that ART can map it. */
  public static void store(String path, Map<String, byte[]> files, int alignment)
      throws IOException {
    try (ZipOutputStream jar = open(path)) {
      long written = 0;
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        CRC32 checksum = new CRC32();
        checksum.update(file.getValue());
        ZipEntry stored = entry(file.getKey());
        stored.setMethod(ZipEntry.STORED);
        stored.setSize(file.getValue().length);
        stored.setCrc(checksum.getValue());
        written += ZipFile.LOCHDR + file.getKey().getBytes(StandardCharsets.UTF_8).length;
        int padding = (int) Math.floorMod(-written, (long) alignment);
        if (padding > 0) {
          stored.setExtra(new byte[padding]);
        }
        written += padding + file.getValue().length;
        jar.putNextEntry(stored);
        jar.write(file.getValue());
      }
    }
  }

  public static void compress(String path, Map<String, byte[]> files) throws IOException {
    try (ZipOutputStream jar = open(path)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        jar.putNextEntry(entry(file.getKey()));
        jar.write(file.getValue());
      }
    }
  }

  private static ZipOutputStream open(String path) throws IOException {
    return new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(path)));
  }

  private static ZipEntry entry(String name) {
    ZipEntry entry = new ZipEntry(name);
    entry.setTime(ENTRY_TIME);
    return entry;
  }
}
