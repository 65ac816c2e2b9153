package deoptcheck.builder.dex;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.ClassFiles;
import deoptcheck.builder.common.JarWriter;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.compile.ClassPath;
import deoptcheck.builder.compile.Sources;
import deoptcheck.builder.instrument.Instructions;
import deoptcheck.builder.instrument.RepeatableVariant;
import deoptcheck.builder.instrument.SweepVariant;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes the jars that ART loads: a case's, with dex files for each variant, and the harness's. */
public final class DexJar {
  private static final String CLASS = ".class";

  private DexJar() {}

  /** From the files of the jar for HotSpot. Classes that stand in for smali are left out. */
  public static Map<String, byte[]> ofCase(Job job, Map<String, byte[]> files, Sources sources)
      throws BadCase, IOException {
    Dexer dexer = new Dexer(job);
    Map<String, byte[]> jar = new TreeMap<>();
    if (sources.smaliDex != null) {
      jar.put("smali.dex", sources.smaliDex);
    }
    Map<String, byte[]> unmodified = classesIn("", files);
    String names = String.join("\n", unmodified.keySet()).replace('/', '.');
    jar.put("classes.txt", names.getBytes(StandardCharsets.UTF_8));
    unmodified.keySet().removeAll(sources.smaliClasses);
    if (job.program) {
      jar.putAll(DexFiles.named("", dexer.dex(unmodified)));
    }
    for (String variant : new String[] {RepeatableVariant.FOLDER, SweepVariant.FOLDER}) {
      Map<String, byte[]> classes = new TreeMap<>(unmodified);
      classes.putAll(classesIn(variant, files));
      classes.keySet().removeAll(sources.smaliClasses);
      classes.replaceAll((name, bytes) -> withHooksBeforeLoops(bytes));
      jar.putAll(DexFiles.named(variant, dexer.dex(classes)));
    }
    return jar;
  }

  /** From the job's class path. ART has dalvik.* itself, and no use for HotSpot's WhiteBox. */
  public static void writeRuntime(Job job) throws BadCase, IOException {
    Map<String, byte[]> classes = ClassPath.classesOfJar(job.classPath.get(0));
    classes.keySet().removeIf(name -> !name.startsWith("deoptcheck/"));
    Lambdas.desugar(classes);
    JarWriter.store(job.output, DexFiles.named("", new Dexer(job).dex(classes)));
  }

  private static Map<String, byte[]> classesIn(String folder, Map<String, byte[]> files) {
    Map<String, byte[]> classes = new TreeMap<>();
    files.forEach(
        (path, bytes) -> {
          boolean isVariant = path.startsWith("META-INF/");
          if (path.startsWith(folder) && path.endsWith(CLASS) && isVariant != folder.isEmpty()) {
            classes.put(path.substring(folder.length(), path.length() - CLASS.length()), bytes);
          }
        });
    return classes;
  }

  private static byte[] withHooksBeforeLoops(byte[] bytes) {
    ClassNode type = ClassFiles.parse(bytes);
    for (MethodNode method : type.methods) {
      if (!method.name.equals("<clinit>") && !new Instructions(method).loopHeads.isEmpty()) {
        method.instructions.insert(
            new MethodInsnNode(
                Opcodes.INVOKESTATIC, "deoptcheck/driver/Art", "beforeLoops", "()V", false));
      }
    }
    return ClassFiles.rewrite(bytes, (in, out) -> type.accept(out));
  }
}
