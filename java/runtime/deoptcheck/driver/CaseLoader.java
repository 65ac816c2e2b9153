package deoptcheck.driver;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Loads one variant of a case's classes from the jar that the builder made. */
final class CaseLoader extends ClassLoader {
  private static final byte LDC = 0x12;

  private final String[] paths;
  private final ZipFile jar;
  private final String variant;
  private final boolean[] liveSites;
  private final List<Class<?>> defined = new ArrayList<>();
  private ProtectionDomain domain;
  private URLClassLoader resources;

  /**
   * The first path is the jar; the others hold resources only. The variant is a folder in the jar.
   * Hooks of sites that are not live are blanked.
   */
  CaseLoader(String[] paths, String variant, boolean[] liveSites) throws IOException {
    this.paths = paths;
    this.jar = new ZipFile(paths[0]);
    this.variant = variant;
    this.liveSites = liveSites;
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
    jar.close();
    if (resources != null) {
      resources.close();
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String path = name.replace('.', '/');
    try {
      byte[] code = read(variant + path + ".class");
      if (code == null) {
        code = read(path + ".class");
      } else if (liveSites != null) {
        blankHooks(code, read(variant + path + ".hooks"));
      }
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

  private byte[] read(String name) throws IOException {
    ZipEntry entry = jar.getEntry(name);
    if (entry == null) {
      return null;
    }
    byte[] bytes = new byte[(int) entry.getSize()];
    try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
      in.readFully(bytes);
    }
    return bytes;
  }

  /** Overwrites hooks with nops, which moves no bytecode and which compilers drop. */
  private void blankHooks(byte[] code, byte[] table) {
    ByteBuffer hooks = ByteBuffer.wrap(table == null ? new byte[0] : table);
    while (hooks.hasRemaining()) {
      int site = hooks.getInt();
      int start = hooks.getInt();
      if (!liveSites[site]) {
        Arrays.fill(code, start, start + (code[start] == LDC ? 5 : 6), (byte) 0);
      }
    }
  }
}
