package deoptcheck.builder;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.common.JsonObject;
import deoptcheck.builder.common.StoredJar;
import deoptcheck.builder.compile.SourceCompiler;
import deoptcheck.builder.compile.Sources;
import deoptcheck.builder.dex.Dexer;
import deoptcheck.builder.dex.Lambdas;
import deoptcheck.builder.instrument.ArtTest;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Makes a jar that java or dalvikvm can run, with the classes as they were compiled. */
final class PlainJar {
  private PlainJar() {}

  static JsonObject write(Job job, SourceCompiler compiler) throws BadCase, IOException {
    Sources sources = new Sources(job, compiler);
    if (!job.dexer.isEmpty()) {
      Lambdas.desugar(sources.classes);
    }
    ArtTest test = new ArtTest(sources.classes, compiler.runtimeJar.getPath());
    Map<String, byte[]> files = new TreeMap<>();
    if (job.dexer.isEmpty()) {
      sources.classes.forEach((name, bytes) -> files.put(name + ".class", bytes));
    } else {
      Dexer dexer = new Dexer(job);
      if (!job.smali.isEmpty()) {
        files.put("classes.dex", dexer.assemble(job.smali.keySet()));
      }
      sources.classes.keySet().removeAll(sources.smaliClasses);
      if (!sources.classes.isEmpty()) {
        files.put(files.isEmpty() ? "classes.dex" : "classes2.dex", dexer.dex(sources.classes));
      }
    }
    files.put("META-INF/", new byte[0]);
    StoredJar.write(job.output, files);
    return manifest().put("artTest", test.describe());
  }

  /** For a jar that the harness does not enter. */
  static JsonObject manifest() {
    return new JsonObject()
        .put("entryClass", "")
        .put("mainHolder", "")
        .put("moduleName", "")
        .put("usesRuntime", false)
        .put("watchesObjectDeath", false)
        .put("usesThreads", false)
        .put("createdThrowables", Collections.emptyList())
        .put("release", 0)
        .put("siteCount", 0)
        .put("entries", Collections.emptyList())
        .put("methods", Collections.emptyList());
  }
}
