package deoptcheck.driver;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;

/** What CaseLoader is to HotSpot, for the dex files in a jar that was built for ART. */
final class DexLoader {
  /** ART gives an unloaded class's method ids to other methods, and the harness remembers ids. */
  private static final List<ClassLoader> NEVER_UNLOADED = new ArrayList<>();

  private final ClassLoader loader;
  private final String[] classNames;

  /** Every hook of the sweep stays in the code, whichever sites are live. */
  DexLoader(String[] paths, String variant, boolean[] liveSites)
      throws IOException, ReflectiveOperationException {
    List<ByteBuffer> dexFiles = new ArrayList<>();
    try (ZipFile jar = new ZipFile(paths[0])) {
      byte[] names = VariantFiles.read(jar, "classes.txt");
      classNames = new String(names, StandardCharsets.UTF_8).split("\n");
      // Of two classes with one name, the first counts.
      if (jar.getEntry("smali.dex") != null) {
        dexFiles.add(ByteBuffer.wrap(VariantFiles.read(jar, "smali.dex")));
      }
      byte[] dex = VariantFiles.read(jar, variant + "classes.dex");
      for (int next = 2; dex != null; next++) {
        dexFiles.add(ByteBuffer.wrap(dex));
        dex = VariantFiles.read(jar, variant + "classes" + next + ".dex");
      }
    }
    loader =
        (ClassLoader)
            Class.forName("dalvik.system.InMemoryDexClassLoader")
                .getConstructor(ByteBuffer[].class, ClassLoader.class)
                .newInstance(dexFiles.toArray(new ByteBuffer[0]), parentFor(paths));
    NEVER_UNLOADED.add(loader);
    Thread.currentThread().setContextClassLoader(loader);
    Statics.forget();
  }

  Class<?> loadClass(String name) throws ClassNotFoundException {
    return loader.loadClass(name);
  }

  /** ART does not say which it has loaded, but loading the rest initializes none of them. */
  Class<?>[] definedClasses() {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : classNames) {
      try {
        classes.add(loader.loadClass(name));
      } catch (ClassNotFoundException | LinkageError unusable) {
        continue;
      }
    }
    return classes.toArray(new Class<?>[0]);
  }

  void close() {
    Thread.currentThread().setContextClassLoader(DexLoader.class.getClassLoader());
    Statics.forget();
  }

  private static ClassLoader parentFor(String[] paths) throws IOException {
    ClassLoader harness = DexLoader.class.getClassLoader();
    URL[] resources = new URL[paths.length - 1];
    for (int i = 0; i < resources.length; i++) {
      resources[i] = new File(paths[i + 1]).toURI().toURL();
    }
    return resources.length == 0 ? harness : new Resources(resources, harness);
  }

  /** Its jars hold class files too, which ART cannot define. */
  private static final class Resources extends URLClassLoader {
    Resources(URL[] urls, ClassLoader parent) {
      super(urls, parent);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      throw new ClassNotFoundException(name);
    }
  }
}
