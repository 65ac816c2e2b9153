package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.ClassFolder;
import deoptcheck.builder.common.Job;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The class files that a job's sources give. */
public final class Sources {
  /** By internal name. A smali class is there as an outline. */
  public final Map<String, byte[]> classes = new TreeMap<>();

  public final Set<String> smaliClasses;

  /** Null if there are no smali sources. */
  public final byte[] smaliDex;

  /** Null if the sources declare no module. */
  public final byte[] moduleInfo;

  /** Those that were compiled or assembled here. */
  public final Map<String, byte[]> written = new TreeMap<>();

  private Job.Source moduleDeclaration;

  public Sources(Job job, SourceCompiler compiler) throws BadCase, IOException {
    Map<String, byte[]> outlines = new TreeMap<>();
    smaliDex =
        job.smali.isEmpty() ? null : SmaliAssembler.assemble(job.smali, job.apiLevel, outlines);
    smaliClasses = outlines.keySet();
    for (String folder : job.classFolders) {
      ClassFolder.read(folder).forEach(classes::putIfAbsent);
    }
    classes.putAll(outlines);
    for (List<Job.Source> layer : job.sourceLayers) {
      compile(layer, job, compiler);
    }
    classes.putAll(outlines);
    moduleInfo =
        moduleDeclaration == null ? null : compiler.compileModule(moduleDeclaration, job, classes);
  }

  /** An assembled class replaces a compiled one, which may be there only for javac to see. */
  private void compile(List<Job.Source> layer, Job job, SourceCompiler compiler)
      throws BadCase, IOException {
    List<Job.Source> java = new ArrayList<>();
    Map<String, byte[]> assembled = new TreeMap<>();
    for (Job.Source source : layer) {
      if (source.path.endsWith(".j")) {
        Assembler.assemble(source, assembled);
      } else if (!new File(source.path).getName().equals(ClassPath.MODULE_INFO + ".java")) {
        java.add(source);
      } else if (moduleDeclaration == null) {
        moduleDeclaration = source;
      } else {
        throw new BadCase(
            source.path + ": a case is one module, which " + moduleDeclaration.path + " declares");
      }
    }
    classes.putAll(assembled);
    if (!java.isEmpty()) {
      written.putAll(compiler.compile(java, job, classes));
    }
    written.putAll(assembled);
    classes.putAll(written);
  }
}
