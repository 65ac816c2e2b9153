package deoptcheck.builder;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.ClassFolder;
import deoptcheck.builder.common.JarWriter;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.common.Manifest;
import deoptcheck.builder.compile.SmaliAssembler;
import deoptcheck.builder.compile.SmaliOutline;
import deoptcheck.builder.dex.DexFiles;
import deoptcheck.builder.dex.Dexer;
import deoptcheck.builder.dex.Lambdas;
import deoptcheck.builder.instrument.ArtTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes a jar that java or dalvikvm can run, with the classes as they were compiled. */
final class PlainJar {
  private final Job job;
  private final Map<String, byte[]> files = new TreeMap<>();
  private final List<byte[]> dexFiles = new ArrayList<>();

  /** All that the jar holds. A class that exists only as dex code is there as an outline. */
  private final Map<String, byte[]> classes = new TreeMap<>();

  PlainJar(Job job) {
    this.job = job;
  }

  Manifest write(String runtimeJar) throws BadCase, IOException {
    for (Job.Part part : job.parts) {
      if (new File(part.path).isFile()) {
        addAsItIs(new File(part.path));
      } else if (job.dexer.isEmpty()) {
        ClassFolder.read(part.path).forEach(classes::putIfAbsent);
      } else {
        addDexed(part);
      }
    }
    if (job.dexer.isEmpty()) {
      classes.forEach((name, bytes) -> files.put(name + ".class", bytes));
    }
    for (Map.Entry<String, byte[]> dex : DexFiles.named("", dexFiles).entrySet()) {
      files.put(dex.getKey(), dex.getValue());
      if (!job.dexFolder.isEmpty()) {
        Files.write(Paths.get(job.dexFolder, dex.getKey()), dex.getValue());
      }
    }
    if (files.isEmpty()) {
      Files.deleteIfExists(Paths.get(job.output));
    } else if (job.compresses) {
      JarWriter.compress(job.output, files);
    } else {
      JarWriter.store(job.output, files, job.alignment);
    }
    Manifest manifest = new Manifest();
    manifest.artTest = new ArtTest(classes, runtimeJar).needs;
    return manifest;
  }

  private void addAsItIs(File file) throws IOException {
    byte[] bytes = Files.readAllBytes(file.toPath());
    files.put(file.getName(), bytes);
    DexFiles.readableClasses(bytes).forEach(type -> SmaliOutline.add(type, classes));
  }

  private void addDexed(Job.Part part) throws BadCase, IOException {
    Map<String, byte[]> compiled = ClassFolder.read(part.path);
    // Tests know the names that d8 gives to lambdas.
    if (job.desugars && new Dexer(job).isDx()) {
      Lambdas.desugar(compiled);
    }
    Map<String, byte[]> outlines = new TreeMap<>();
    List<byte[]> made = new ArrayList<>();
    if (!part.smali.isEmpty()) {
      made.add(SmaliAssembler.assemble(part.smali, job.apiLevel, outlines));
    }
    compiled.keySet().removeAll(outlines.keySet());
    if (!compiled.isEmpty()) {
      made.addAll(new Dexer(job).dex(compiled));
    }
    boolean isSplitBySource = !outlines.isEmpty() && made.size() == 2;
    if (isSplitBySource) {
      dexFiles.add(DexFiles.merge(made, job.apiLevel));
    } else {
      dexFiles.addAll(made);
    }
    outlines.forEach(classes::putIfAbsent);
    compiled.forEach(classes::putIfAbsent);
  }
}
