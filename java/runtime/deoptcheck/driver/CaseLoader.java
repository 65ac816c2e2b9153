package deoptcheck.driver;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;

/** Loads one variant of a case's classes from the jar that the builder made. */
final class CaseLoader extends ClassLoader {
  private final String[] paths;
  private final VariantFiles files;
  private final List<Class<?>> defined = new ArrayList<>();
  private ProtectionDomain domain;
  private URLClassLoader resources;

  /**
   * The first path is the jar; the others hold resources only. The variant is a folder in the jar.
   * Hooks of sites that are not live are blanked.
   */
  CaseLoader(String[] paths, String variant, boolean[] liveSites) throws IOException {
    this.paths = paths;
    this.files = new VariantFiles(paths[0], variant, liveSites);
    Thread.currentThread().setContextClassLoader(this);
    Statics.forget();
  }

  synchronized Class<?>[] definedClasses() {
    return defined.toArray(new Class<?>[0]);
  }

  void close() throws IOException {
    // The next case must not find its thread interrupted.
    Thread.interrupted();
    Thread.currentThread().setContextClassLoader(getParent());
    Statics.forget();
    files.close();
    if (resources != null) {
      resources.close();
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try {
      byte[] code = files.classFile(name.replace('.', '/'));
      if (code == null) {
        throw new ClassNotFoundException(name);
      }
      if (domain == null) {
        domain = new ProtectionDomain(new CodeSource(url(paths[0]), (Certificate[]) null), null);
      }
      Class<?> type = defineClass(name, code, 0, code.length, domain);
      defined.add(type);
      return type;
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  @Override
  protected URL findResource(String name) {
    try {
      return resources().findResource(name);
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    return resources().findResources(name);
  }

  private synchronized URLClassLoader resources() throws IOException {
    if (resources == null) {
      URL[] urls = new URL[paths.length];
      for (int i = 0; i < urls.length; i++) {
        urls[i] = url(paths[i]);
      }
      resources = new URLClassLoader(urls, null);
    }
    return resources;
  }

  private static URL url(String path) throws IOException {
    return new File(path).toURI().toURL();
  }
}
