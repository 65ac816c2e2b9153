package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;

/** A jar, a directory or a class file on a case's class path. */
public final class ClassPathEntry {
  public final File file;

  /** False if only a manifest's Class-Path names it. */
  public boolean isGiven;

  private ClassPathEntry(File file) {
    this.file = file;
  }

  /** In the order of the java launcher: what a manifest names comes straight after its jar. */
  public static List<ClassPathEntry> expand(List<String> paths) throws BadCase {
    Map<File, ClassPathEntry> entries = new LinkedHashMap<>();
    for (String path : paths) {
      try {
        add(new File(path), entries).isGiven = true;
      } catch (IOException e) {
        throw new BadCase(path + ": " + e.getMessage());
      }
    }
    return new ArrayList<>(entries.values());
  }

  static Attributes attributesOf(JarFile jar) throws IOException {
    return jar.getManifest() == null ? new Attributes() : jar.getManifest().getMainAttributes();
  }

  boolean isJar() {
    return !file.isDirectory() && !file.getName().endsWith(".class");
  }

  private static ClassPathEntry add(File file, Map<File, ClassPathEntry> entries)
      throws IOException {
    File real = file.getCanonicalFile();
    if (entries.containsKey(real)) {
      return entries.get(real);
    }
    ClassPathEntry entry = new ClassPathEntry(file);
    StringTokenizer named = new StringTokenizer(entry.isJar() ? classPathOf(file) : "");
    entries.put(real, entry);
    while (named.hasMoreTokens()) {
      try {
        addNamed(new URL(real.toURI().toURL(), named.nextToken()), entries);
      } catch (IOException | IllegalArgumentException javaPassesOverItToo) {
        continue;
      }
    }
    return entry;
  }

  /** A URL that ends with a slash is a directory, and any other is a jar. */
  private static void addNamed(URL url, Map<File, ClassPathEntry> entries) throws IOException {
    String path = URLDecoder.decode(url.getPath().replace("+", "%2B"), "UTF-8");
    File file = new File(path);
    if (url.getProtocol().equals("file")
        && (path.endsWith("/") ? file.isDirectory() : file.isFile() && !path.endsWith(".class"))) {
      add(file, entries);
    }
  }

  private static String classPathOf(File file) throws IOException {
    try (JarFile jar = new JarFile(file, false)) {
      return (String) attributesOf(jar).getOrDefault(Attributes.Name.CLASS_PATH, "");
    }
  }
}
