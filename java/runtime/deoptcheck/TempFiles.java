package deoptcheck;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.LinkedHashSet;

/** Temporary files for cases that drive tracing themselves, on a host or a device. */
public final class TempFiles {
  private static final int TRIAL_BYTES = 64 * 1024;

  private TempFiles() {}

  /**
   * Creates an empty file in the first usable of the VM's temp directory, /tmp, /data/local/tmp and
   * /sdcard. The caller deletes it.
   *
   * @throws IOException listing each directory with its reason, if none is usable
   */
  public static File create(String prefix, String suffix) throws IOException {
    String[] chain = {System.getProperty("java.io.tmpdir"), "/tmp", "/data/local/tmp", "/sdcard"};
    StringBuilder reasons = new StringBuilder("no usable temp directory:");
    for (String directory : new LinkedHashSet<>(Arrays.asList(chain))) {
      try {
        return createIn(new File(directory), prefix, suffix);
      } catch (IOException e) {
        reasons.append("\n  ").append(directory).append(": ").append(e.getMessage());
      }
    }
    throw new IOException(reasons.toString());
  }

  private static File createIn(File directory, String prefix, String suffix) throws IOException {
    File file = File.createTempFile(prefix, suffix, directory);
    // A full file system still takes empty files, so the trial needs content.
    try (RandomAccessFile trial = new RandomAccessFile(file, "rw")) {
      trial.write(new byte[TRIAL_BYTES]);
      trial.setLength(0);
    } catch (IOException e) {
      file.delete();
      throw e;
    }
    return file;
  }
}
