package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.Job;
import java.io.File;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The class files that a job's sources give. */
public final class Sources {
  /** By internal name. A smali class is there as an outline. */
  public final Map<String, byte[]> classes = new TreeMap<>();

  public final Set<String> smaliClasses = new TreeSet<>();

  /** Null if the sources declare no module, or are for ART, which has none. */
  public byte[] moduleInfo;

  private final Map<String, byte[]> moduleDeclaration = new TreeMap<>();

  public Sources(Job job, SourceCompiler compiler) throws BadCase, IOException {
    Map<String, byte[]> outlines = new TreeMap<>();
    for (Map.Entry<String, byte[]> source : job.smali.entrySet()) {
      smaliClasses.add(SmaliOutline.add(source.getKey(), source.getValue(), outlines));
    }
    classes.putAll(outlines);
    Map<String, byte[]> leftOut = new TreeMap<>();
    for (int i = 0; i < job.sourceLayers.size(); i++) {
      compile(job.sourceLayers.get(i), job, compiler);
      if (i < job.layersLeftOut) {
        leftOut.putAll(classes);
      }
    }
    classes.entrySet().removeIf(entry -> leftOut.get(entry.getKey()) == entry.getValue());
    classes.putAll(outlines);
    if (job.dexer.isEmpty() && !moduleDeclaration.isEmpty()) {
      moduleInfo = compiler.compileModule(moduleDeclaration, job, classes);
    }
  }

  /** An assembled class replaces a compiled one, which may be there only for javac to see. */
  private void compile(Map<String, byte[]> layer, Job job, SourceCompiler compiler)
      throws BadCase, IOException {
    Map<String, byte[]> java = new LinkedHashMap<>();
    Map<String, byte[]> assembled = new TreeMap<>();
    for (Map.Entry<String, byte[]> source : layer.entrySet()) {
      if (source.getKey().endsWith(".j")) {
        Assembler.assemble(source.getKey(), source.getValue(), assembled);
      } else if (new File(source.getKey()).getName().equals(ClassPath.MODULE_INFO + ".java")) {
        moduleDeclaration.put(source.getKey(), source.getValue());
      } else {
        java.put(source.getKey(), source.getValue());
      }
    }
    classes.putAll(assembled);
    if (!java.isEmpty()) {
      compiler.compile(java, job, classes);
    }
    classes.putAll(assembled);
  }
}
