package deoptcheck.driver;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** One variant of a case's class files, from the jar that the builder made. */
final class VariantFiles {
  private static final byte LDC = 0x12;

  /** No folder of the jar: the sweep's classes, with fuses for hooks. */
  private static final String FUSED = "META-INF/fused/";

  /** It holds only the classes that differ from the repeatable ones. */
  private static final String SAMPLED = "META-INF/sampled/";

  private final ZipFile jar;
  private final String folder;
  private final boolean[] liveSites;

  /** Hooks of sites that are not live are blanked. */
  VariantFiles(String jar, String folder, boolean[] liveSites) throws IOException {
    this.jar = new ZipFile(jar);
    this.folder = folder;
    this.liveSites = liveSites;
  }

  /** By internal name. Null if the case has no such class. */
  byte[] classFile(String name) throws IOException {
    String path = (folder.equals(FUSED) ? "META-INF/sweep/" : folder).concat(name);
    byte[] code = read(jar, path.concat(".class"));
    if (code == null && folder.equals(SAMPLED)) {
      code = read(jar, "META-INF/repeatable/".concat(name).concat(".class"));
    }
    if (code == null) {
      return read(jar, name.concat(".class"));
    }
    if (liveSites != null) {
      blankHooks(code, read(jar, path.concat(".hooks")));
    }
    return folder.equals(FUSED) ? withFuses(code) : code;
  }

  /** The two names are equally long, so nothing moves. */
  private static byte[] withFuses(byte[] code) {
    return new String(code, StandardCharsets.ISO_8859_1)
        .replace("deoptcheck/driver/Hooks", "deoptcheck/driver/Fuses")
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  void close() throws IOException {
    jar.close();
  }

  static byte[] read(ZipFile jar, String name) throws IOException {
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
