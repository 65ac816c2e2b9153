package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.ClassFiles;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The classes that the java launcher of a release would load from a class path. */
public final class ClassPath {
  public static final String MODULE_INFO = "module-info";

  private static final long MAX_BYTES = 256L << 20;
  private static final int MAX_DEPTH = 64;
  private static final int LAST_RELEASE_WITHOUT_MODULES = 8;
  private static final String CLASS = ".class";
  private static final Pattern VERSIONED = Pattern.compile("META-INF/versions/(\\d{1,9})/(.+)");

  /** By internal name. */
  public final Map<String, byte[]> classes = new TreeMap<>();

  /** Those of the entries that were given, and not only named by a manifest. */
  public final Set<String> given = new TreeSet<>();

  /** Those whose files are not where their names say, so that java would not find them. */
  public final Set<String> loose = new TreeSet<>();

  /** From the first given jar that names one. */
  public String mainClass;

  private final int release;
  private final Map<String, byte[]> misplaced = new TreeMap<>();
  private long bytesRead;

  public ClassPath(List<String> paths, int release) throws BadCase {
    this.release = release;
    for (ClassPathEntry entry : ClassPathEntry.expand(paths)) {
      Map<String, byte[]> found = read(entry);
      found.remove(MODULE_INFO);
      found.keySet().removeAll(classes.keySet());
      classes.putAll(found);
      if (entry.isGiven) {
        given.addAll(found.keySet());
      }
    }
    misplaced.remove(MODULE_INFO);
    misplaced.keySet().removeAll(classes.keySet());
    classes.putAll(misplaced);
    given.addAll(misplaced.keySet());
    loose.addAll(misplaced.keySet());
  }

  public static Map<String, byte[]> classesOfJar(String path) throws BadCase {
    return new ClassPath(Collections.singletonList(path), LAST_RELEASE_WITHOUT_MODULES).classes;
  }

  private Map<String, byte[]> read(ClassPathEntry entry) throws BadCase {
    Map<String, byte[]> found = new TreeMap<>();
    try {
      if (entry.isJar()) {
        readJar(entry, found);
      } else {
        readFiles(entry, entry.file, "", 0, found);
      }
    } catch (IOException e) {
      throw new BadCase(entry.file + ": " + e.getMessage());
    }
    return found;
  }

  private void readFiles(
      ClassPathEntry entry, File file, String path, int depth, Map<String, byte[]> found)
      throws BadCase, IOException {
    File[] children = file.listFiles();
    if (children != null && !path.equals("/META-INF")) {
      if (depth == MAX_DEPTH) {
        throw new BadCase(file + ": directories nest deeper than " + MAX_DEPTH);
      }
      Arrays.sort(children);
      for (File child : children) {
        readFiles(entry, child, path + "/" + child.getName(), depth + 1, found);
      }
    } else if (file.getName().endsWith(CLASS) && file.isFile()) {
      byte[] bytes = readClass(file.getPath(), new FileInputStream(file));
      String name = ClassFiles.nameOf(file.getPath(), bytes);
      if (path.equals("/" + name + CLASS)) {
        found.put(name, bytes);
      } else if (entry.isGiven) {
        misplaced.putIfAbsent(name, bytes);
      }
    }
  }

  private void readJar(ClassPathEntry entry, Map<String, byte[]> found)
      throws BadCase, IOException {
    try (JarFile jar = new JarFile(entry.file, false)) {
      Attributes manifest = ClassPathEntry.attributesOf(jar);
      String main = manifest.getValue(Attributes.Name.MAIN_CLASS);
      if (mainClass == null && entry.isGiven && main != null) {
        mainClass = main.trim();
      }
      boolean isMultiRelease =
          release > LAST_RELEASE_WITHOUT_MODULES
              && Boolean.parseBoolean(manifest.getValue("Multi-Release"));
      for (Map.Entry<String, JarEntry> file : classFilesIn(jar, isMultiRelease).entrySet()) {
        String origin = entry.file + "!" + file.getValue().getName();
        byte[] bytes = readClass(origin, jar.getInputStream(file.getValue()));
        String name = ClassFiles.nameOf(origin, bytes);
        if (file.getKey().equals(name + CLASS)) {
          found.put(name, bytes);
        }
      }
    }
  }

  /** By the path that a class loader asks for. */
  private Map<String, JarEntry> classFilesIn(JarFile jar, boolean isMultiRelease) {
    Map<Integer, Map<String, JarEntry>> byVersion = new TreeMap<>();
    for (JarEntry file : Collections.list(jar.entries())) {
      Matcher versioned = VERSIONED.matcher(file.getName());
      boolean hasVersion = isMultiRelease && versioned.matches();
      int version = hasVersion ? Integer.parseInt(versioned.group(1)) : 0;
      String path = hasVersion ? versioned.group(2) : file.getName();
      boolean applies =
          !hasVersion || (version >= LAST_RELEASE_WITHOUT_MODULES && version <= release);
      if (applies && path.endsWith(CLASS) && !path.startsWith("META-INF/")) {
        byVersion.computeIfAbsent(version, v -> new HashMap<>()).put(path, file);
      }
    }
    Map<String, JarEntry> newest = new TreeMap<>();
    byVersion.values().forEach(newest::putAll);
    return newest;
  }

  private byte[] readClass(String origin, InputStream opened) throws BadCase, IOException {
    try (InputStream in = opened) {
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      byte[] chunk = new byte[8192];
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        bytesRead += count;
        if (bytesRead > MAX_BYTES) {
          throw new BadCase(origin + ": the class path holds more than 256 MiB of classes");
        }
        content.write(chunk, 0, count);
      }
      return content.toByteArray();
    }
  }
}
