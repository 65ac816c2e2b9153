package deoptcheck.builder.common;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Class files in a folder, by the internal names that their paths give. None is looked into. */
public final class ClassFolder {
  private static final String CLASS = ".class";

  private ClassFolder() {}

  /** Empty if there is no such folder. */
  public static Map<String, byte[]> read(String folder) throws IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    if (!new File(folder).isDirectory()) {
      return classes;
    }
    Path root = Paths.get(folder);
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : (Iterable<Path>) files::iterator) {
        String path = root.relativize(file).toString();
        if (path.endsWith(CLASS)) {
          classes.put(path.substring(0, path.length() - CLASS.length()), Files.readAllBytes(file));
        }
      }
    }
    return classes;
  }

  public static void write(String folder, Map<String, byte[]> classes) throws IOException {
    Files.createDirectories(Paths.get(folder));
    for (Map.Entry<String, byte[]> type : classes.entrySet()) {
      Path file = Paths.get(folder, type.getKey() + CLASS);
      Files.createDirectories(file.getParent());
      Files.write(file, type.getValue());
    }
  }
}
