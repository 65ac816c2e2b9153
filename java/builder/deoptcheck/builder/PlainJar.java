package deoptcheck.builder;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.common.Manifest;
import deoptcheck.builder.common.StoredJar;
import deoptcheck.builder.compile.SourceCompiler;
import deoptcheck.builder.compile.Sources;
import deoptcheck.builder.dex.Dexer;
import deoptcheck.builder.dex.Lambdas;
import deoptcheck.builder.instrument.ArtTest;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** Makes a jar that java or dalvikvm can run, with the classes as they were compiled. */
final class PlainJar {
  private PlainJar() {}

  static Manifest write(Job job, SourceCompiler compiler) throws BadCase, IOException {
    Sources sources = new Sources(job, compiler);
    if (!job.dexer.isEmpty()) {
      Lambdas.desugar(sources.classes);
    }
    ArtTest test = new ArtTest(sources.classes, compiler.runtimeJar.getPath());
    Map<String, byte[]> files = new TreeMap<>();
    if (job.dexer.isEmpty()) {
      sources.classes.forEach((name, bytes) -> files.put(name + ".class", bytes));
    } else {
      if (sources.smaliDex != null) {
        files.put("classes.dex", sources.smaliDex);
      }
      sources.classes.keySet().removeAll(sources.smaliClasses);
      if (!sources.classes.isEmpty()) {
        String name = files.isEmpty() ? "classes.dex" : "classes2.dex";
        files.put(name, new Dexer(job).dex(sources.classes));
      }
    }
    files.put("META-INF/", new byte[0]);
    StoredJar.write(job.output, files);
    Manifest manifest = new Manifest();
    manifest.artTest = test.needs;
    return manifest;
  }
}
