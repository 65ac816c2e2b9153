package deoptcheck.builder.dex;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jf.dexlib2.Opcodes;
import org.jf.dexlib2.dexbacked.DexBackedDexFile;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.immutable.ImmutableClassDef;
import org.jf.dexlib2.writer.io.MemoryDataStore;
import org.jf.dexlib2.writer.pool.DexPool;

/** Names, reads and merges dex files. */
public final class DexFiles {
  private DexFiles() {}

  /** From 0: classes.dex, classes2.dex, and so on. */
  static String name(int index) {
    return index == 0 ? "classes.dex" : "classes" + (index + 1) + ".dex";
  }

  /** By their paths in a jar. */
  public static Map<String, byte[]> named(String folder, List<byte[]> files) {
    Map<String, byte[]> named = new LinkedHashMap<>();
    files.forEach(file -> named.put(folder + name(named.size()), file));
    return named;
  }

  /** None if the file is damaged, which a test may intend. */
  public static List<ClassDef> readableClasses(byte[] file) {
    List<ClassDef> classes = new ArrayList<>();
    try {
      new DexBackedDexFile(null, file)
          .getClasses()
          .forEach(type -> classes.add(ImmutableClassDef.of(type)));
    } catch (RuntimeException damaged) {
      return Collections.emptyList();
    }
    return classes;
  }

  /** No class may be in two of them. */
  public static byte[] merge(List<byte[]> files, int apiLevel) throws IOException {
    Opcodes opcodes = Opcodes.forApi(apiLevel);
    DexPool pool = new DexPool(opcodes);
    for (byte[] file : files) {
      new DexBackedDexFile(opcodes, file).getClasses().forEach(pool::internClass);
    }
    MemoryDataStore merged = new MemoryDataStore();
    pool.writeTo(merged);
    return merged.getData();
  }
}
