package deoptcheck.builder.common;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a jar without compression: workers open it for every run. */
public final class StoredJar {
  /** Fixed, so that the same files give the same bytes. */
  private static final long ENTRY_TIME = 1_000_000_000_000L;

  private StoredJar() {}

  public static void write(String path, Map<String, byte[]> files) throws IOException {
    try (ZipOutputStream jar =
        new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(path)))) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        CRC32 checksum = new CRC32();
        checksum.update(file.getValue());
        ZipEntry stored = new ZipEntry(file.getKey());
        stored.setMethod(ZipEntry.STORED);
        stored.setSize(file.getValue().length);
        stored.setCrc(checksum.getValue());
        stored.setTime(ENTRY_TIME);
        jar.putNextEntry(stored);
        jar.write(file.getValue());
      }
    }
  }
}
