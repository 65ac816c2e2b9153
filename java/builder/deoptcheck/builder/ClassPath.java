package deoptcheck.builder;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The classes in a case's jars, class directories and class files. The first of a name counts. */
final class ClassPath {
  private static final long MAX_BYTES = 256L << 20;
  private static final int MAX_DEPTH = 64;

  final Map<String, byte[]> classes = new TreeMap<>();

  /** From the first jar that names one. */
  String mainClass;

  private long bytesRead;

  void add(String path) throws BadCase {
    try {
      add(new File(path), 0);
    } catch (IOException e) {
      throw new BadCase(path + ": " + e.getMessage());
    }
  }

  private void add(File file, int depth) throws BadCase, IOException {
    File[] children = file.listFiles();
    if (children != null) {
      if (depth == MAX_DEPTH) {
        throw new BadCase(file + ": directories nest deeper than " + MAX_DEPTH);
      }
      Arrays.sort(children);
      for (File child : children) {
        add(child, depth + 1);
      }
    } else if (file.getName().endsWith(".class")) {
      try (InputStream in = new FileInputStream(file)) {
        addClass(file.getPath(), in);
      }
    } else if (depth == 0) {
      addJar(file);
    }
  }

  private void addJar(File file) throws BadCase, IOException {
    try (JarFile jar = new JarFile(file, false)) {
      Manifest manifest = jar.getManifest();
      if (mainClass == null && manifest != null) {
        mainClass = manifest.getMainAttributes().getValue("Main-Class");
      }
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF/")) {
          addClass(file + "!" + entry.getName(), jar.getInputStream(entry));
        }
      }
    }
  }

  private void addClass(String origin, InputStream in) throws BadCase, IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    byte[] chunk = new byte[8192];
    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
      bytesRead += count;
      if (bytesRead > MAX_BYTES) {
        throw new BadCase(origin + ": the class path holds more than 256 MiB of classes");
      }
      content.write(chunk, 0, count);
    }
    byte[] bytes = content.toByteArray();
    String name = ClassFiles.nameOf(origin, bytes);
    if (!name.equals("module-info")) {
      classes.putIfAbsent(name, bytes);
    }
  }
}
