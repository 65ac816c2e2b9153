package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.Job;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.SourceVersion;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Runs javac in this process, from memory to memory. */
public final class SourceCompiler {
  private static final int FIRST_RELEASE_WITH_MODULES = 9;
  private static final int OWN_RELEASE = SourceVersion.latest().ordinal();

  public final File runtimeJar;

  private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();

  /** Kept between cases: opening the JDK's classes takes longer than compiling a case. */
  private final Map<Integer, StandardJavaFileManager> filesByRelease = new HashMap<>();

  public SourceCompiler(String runtimeJar) {
    this.runtimeJar = new File(runtimeJar);
  }

  /** Gives the classes of the sources, which may use those in {@code classes}. */
  Map<String, byte[]> compile(List<Job.Source> sources, Job job, Map<String, byte[]> classes)
      throws BadCase, IOException {
    requireJavac();
    int release = Math.min(job.release, OWN_RELEASE);
    List<String> options = new ArrayList<>(Arrays.asList("-proc:none", "-nowarn"));
    options.addAll(job.javacOptions);
    if (release == OWN_RELEASE) {
      return compile(sources, job, classes, release, options);
    }
    String level = Integer.toString(release);
    try {
      return compile(sources, job, classes, release, with(options, "--release", level));
    } catch (BadCase e) {
      if (!job.artTest) {
        throw e;
      }
      // ART's tests use sun.misc and later additions to the library, which --release hides.
      return compile(sources, job, classes, 0, with(options, "-source", level, "-target", level));
    }
  }

  /**
   * Gives module-info.class for classes that were compiled outside the module, where they see the
   * harness's classes without requiring them.
   */
  byte[] compileModule(Job.Source declaration, Job job, Map<String, byte[]> classes)
      throws BadCase, IOException {
    requireJavac();
    for (String name : classes.keySet()) {
      if (!name.contains("/")) {
        throw new BadCase(declaration.path + ": the module's class " + name + " is in no package");
      }
    }
    List<String> options = new ArrayList<>(Arrays.asList("-proc:none", "-nowarn"));
    if (job.release < OWN_RELEASE) {
      options.addAll(Arrays.asList("--release", Integer.toString(job.release)));
    }
    List<String> jars = new ArrayList<>(job.classPath);
    jars.removeIf(path -> !path.endsWith(".jar"));
    if (!jars.isEmpty() && Math.min(job.release, OWN_RELEASE) >= FIRST_RELEASE_WITH_MODULES) {
      options.addAll(Arrays.asList("--module-path", String.join(File.pathSeparator, jars)));
    }
    try (StandardJavaFileManager files = newFileManager()) {
      files.setLocation(StandardLocation.CLASS_PATH, new ArrayList<File>());
      InMemory memory = new InMemory(files, StandardLocation.CLASS_OUTPUT, classes);
      run(Collections.singletonList(declaration), job, memory, options);
      return memory.written.get(ClassPath.MODULE_INFO);
    }
  }

  /** As the command javac would. */
  public void compileFiles(Job job) throws BadCase, IOException {
    requireJavac();
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    if (javac.run(null, log, log, job.javacOptions.toArray(new String[0])) != 0) {
      throw new BadCase(job.origin + ": javac failed: " + log.toString("UTF-8"));
    }
  }

  private void requireJavac() throws BadCase {
    if (javac == null) {
      throw new BadCase(System.getProperty("java.home") + " has no javac: use --compile-with");
    }
  }

  private StandardJavaFileManager newFileManager() {
    return javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
  }

  private static List<String> with(List<String> options, String... more) {
    List<String> all = new ArrayList<>(options);
    all.addAll(Arrays.asList(more));
    return all;
  }

  private Map<String, byte[]> compile(
      List<Job.Source> sources,
      Job job,
      Map<String, byte[]> classes,
      int release,
      List<String> options)
      throws BadCase, IOException {
    StandardJavaFileManager files = filesByRelease.computeIfAbsent(release, r -> newFileManager());
    List<File> classPath = new ArrayList<>();
    job.compileOnly.forEach(entry -> classPath.add(new File(entry)));
    classPath.add(runtimeJar);
    job.classPath.forEach(entry -> classPath.add(new File(entry)));
    files.setLocation(StandardLocation.CLASS_PATH, classPath);
    files.setLocation(StandardLocation.SOURCE_PATH, new ArrayList<File>());
    InMemory memory = new InMemory(files, StandardLocation.CLASS_PATH, classes);
    run(sources, job, memory, options);
    return memory.written;
  }

  private void run(List<Job.Source> sources, Job job, InMemory memory, List<String> options)
      throws BadCase {
    List<Source> units = new ArrayList<>();
    sources.forEach(source -> units.add(new Source(source)));
    JavacErrors errors = new JavacErrors();
    StringWriter log = new StringWriter();
    if (!javac.getTask(log, memory, errors, options, null, units).call()) {
      throw errors.asBadCase(job.origin + ": javac failed: " + log);
    }
  }

  private static URI uriOf(String path) {
    return new File(path).toURI();
  }

  private static final class Source extends SimpleJavaFileObject {
    private final Job.Source source;

    Source(Job.Source source) {
      super(uriOf(source.path), Kind.SOURCE);
      this.source = source;
    }

    @Override
    public String getName() {
      return source.path;
    }

    /** As with the java launcher, a file may hold a public class of another name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.endsWith("-info") || super.isNameCompatible(simpleName, kind);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return source.text;
    }
  }

  private static final class ClassBytes extends SimpleJavaFileObject {
    private final String name;
    private final Map<String, byte[]> classes;

    ClassBytes(String name, Map<String, byte[]> classes) {
      super(uriOf(name + ".class"), Kind.CLASS);
      this.name = name;
      this.classes = classes;
    }

    @Override
    public InputStream openInputStream() {
      return new ByteArrayInputStream(classes.get(name));
    }

    @Override
    public OutputStream openOutputStream() {
      return new ByteArrayOutputStream() {
        @Override
        public void close() {
          classes.put(name, toByteArray());
        }
      };
    }
  }

  private static final class InMemory extends ForwardingJavaFileManager<StandardJavaFileManager> {
    final Map<String, byte[]> written = new TreeMap<>();
    private final Map<String, byte[]> earlier;
    private final Location placeOfEarlier;

    InMemory(StandardJavaFileManager files, Location placeOfEarlier, Map<String, byte[]> earlier) {
      super(files);
      this.placeOfEarlier = placeOfEarlier;
      this.earlier = earlier;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      return new ClassBytes(className.replace('.', '/'), written);
    }

    @Override
    public Iterable<JavaFileObject> list(
        Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
        throws IOException {
      List<JavaFileObject> found = new ArrayList<>();
      if (location == placeOfEarlier && kinds.contains(JavaFileObject.Kind.CLASS)) {
        for (String name : earlier.keySet()) {
          String folder = name.substring(0, Math.max(0, name.lastIndexOf('/')));
          if (folder.replace('/', '.').equals(packageName)) {
            found.add(new ClassBytes(name, earlier));
          }
        }
      }
      super.list(location, packageName, kinds, recurse).forEach(found::add);
      return found;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
      return file instanceof ClassBytes
          ? ((ClassBytes) file).name.replace('/', '.')
          : super.inferBinaryName(location, file);
    }
  }
}
