package deoptcheck.builder;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.ClassFiles;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.common.JsonObject;
import deoptcheck.builder.common.StoredJar;
import deoptcheck.builder.compile.ClassPath;
import deoptcheck.builder.compile.SourceCompiler;
import deoptcheck.builder.compile.Sources;
import deoptcheck.builder.dex.Assertions;
import deoptcheck.builder.dex.DexJar;
import deoptcheck.builder.dex.Lambdas;
import deoptcheck.builder.instrument.ArtTest;
import deoptcheck.builder.instrument.CallGraph;
import deoptcheck.builder.instrument.CallerClass;
import deoptcheck.builder.instrument.CaseTraits;
import deoptcheck.builder.instrument.CodeLayout;
import deoptcheck.builder.instrument.EntryPoints;
import deoptcheck.builder.instrument.Instructions;
import deoptcheck.builder.instrument.RepeatableVariant;
import deoptcheck.builder.instrument.SweepVariant;
import deoptcheck.builder.instrument.Traits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.ModuleProvideNode;

/** Makes a case's jar, with its classes as they are and in two variants, and describes it. */
final class CaseJar {
  private final Job job;
  private final Map<String, byte[]> classes;
  private final Map<String, ClassNode> parsed = new TreeMap<>();
  private final Set<String> own;

  /** No library is among them: at the root, its classes would shadow those of its own jar. */
  private final Set<String> atRoot;

  private final byte[] moduleInfo;
  private final String moduleName;
  private final Set<String> smaliClasses;
  private final ArtTest artTest;
  private final EntryPoints entry;
  private final Map<String, byte[]> files = new LinkedHashMap<>();
  private final List<JsonObject> methods = new ArrayList<>();

  /** Site 0 is Deopt.here(), and site 1 the generated caller's. */
  private int nextSite = 2;

  CaseJar(Job job, SourceCompiler compiler) throws BadCase, IOException {
    this.job = job;
    ClassPath libraries = new ClassPath(job.classPath, job.vmRelease);
    Sources sources = new Sources(job, compiler);
    if (!job.dexer.isEmpty()) {
      Lambdas.desugar(sources.classes);
    }
    classes = sources.classes;
    smaliClasses = sources.smaliClasses;
    artTest = job.artTest ? new ArtTest(classes, compiler.runtimeJar.getPath()) : null;
    if (artTest != null) {
      artTest.replaceLibrary(classes, smaliClasses);
    }
    final boolean hasSources = !classes.isEmpty();
    own = new TreeSet<>(hasSources ? classes.keySet() : libraries.given);
    atRoot = new TreeSet<>(classes.keySet());
    atRoot.addAll(libraries.loose);
    libraries.classes.forEach(classes::putIfAbsent);
    if (!job.dexer.isEmpty()) {
      prepareForDex();
    }
    classes.forEach((name, bytes) -> parsed.put(name, ClassFiles.parse(bytes)));
    boolean fromJar = job.entryClass.isEmpty() && libraries.mainClass != null;
    entry = new EntryPoints(job, fromJar ? libraries.mainClass : job.entryClass, parsed, own);
    moduleInfo = sources.moduleInfo;
    if (moduleInfo != null) {
      moduleName = ClassFiles.parse(moduleInfo).module.name;
    } else {
      moduleName = hasSources || entry.type == null ? "" : libraries.moduleOf(entry.type.name);
    }
  }

  /** ART loads no class files, so the dex files hold the libraries too. */
  private void prepareForDex() {
    Map<String, byte[]> ownClasses = new TreeMap<>(classes);
    ownClasses.keySet().retainAll(own);
    classes.keySet().removeAll(own);
    Lambdas.desugar(classes);
    Lambdas.desugar(ownClasses);
    ownClasses.forEach((name, bytes) -> classes.put(name, Assertions.enable(bytes)));
    own.addAll(ownClasses.keySet());
    atRoot.addAll(classes.keySet());
  }

  /** The variants are in no module, so they find its services as a class path's are found. */
  private void addModule() {
    files.put(ClassPath.MODULE_INFO + ".class", moduleInfo);
    List<ModuleProvideNode> services = ClassFiles.parse(moduleInfo).module.provides;
    for (int i = 0; services != null && i < services.size(); i++) {
      String providers = String.join("\n", services.get(i).providers).replace('/', '.');
      files.put(
          "META-INF/services/" + services.get(i).service.replace('/', '.'),
          providers.getBytes(StandardCharsets.UTF_8));
    }
  }

  JsonObject write() throws BadCase, IOException {
    classes.forEach(this::addClass);
    if (moduleInfo != null) {
      addModule();
    }
    List<JsonObject> entries = new ArrayList<>();
    if (entry.type != null) {
      byte[] caller = CallerClass.generate(entry.type, entry.methods, job.program);
      files.put(CallerClass.nameFor(entry.type) + ".class", caller);
      CallGraph graph = new CallGraph(parsed);
      for (MethodNode method : entry.methods) {
        JsonObject described =
            new JsonObject()
                .put("name", method.name)
                .put("descriptor", method.desc)
                .put("callerDescriptor", job.program ? CallerClass.MAIN_DESCRIPTOR : method.desc)
                .put("isStatic", (method.access & Opcodes.ACC_STATIC) != 0);
        entries.add(new Traits(graph, entry, method).describe(described));
      }
    }
    int release = own.stream().mapToInt(n -> ClassFiles.releaseOf(classes.get(n))).max().orElse(0);
    files.putIfAbsent("META-INF/", new byte[0]);
    // A case that is too new for the VM is skipped, which the dexer's error would hide.
    boolean dexes = !job.dexer.isEmpty() && release <= job.release && !classes.isEmpty();
    StoredJar.write(job.output, dexes ? DexJar.ofCase(job, files, smaliClasses) : files);
    CaseTraits traits = new CaseTraits(classes, parsed, own);
    List<String> throwables = traits.createdThrowables();
    throwables.replaceAll(JsonObject::quote);
    return new JsonObject()
        .put("mainHolder", entry.holder == null ? "" : entry.holder.name.replace('/', '.'))
        .put("moduleName", moduleName)
        .put("usesRuntime", traits.usesRuntime())
        .put("watchesObjectDeath", traits.watchesObjectDeath())
        .put("usesThreads", traits.usesThreads())
        .put("createdThrowables", throwables)
        .put("artTest", artTest == null ? null : artTest.describe())
        .put("entryClass", entry.type == null ? "" : entry.type.name.replace('/', '.'))
        .put("release", release)
        .put("siteCount", nextSite)
        .put("entries", entries)
        .put("methods", methods);
  }

  private void addClass(String name, byte[] original) {
    ClassNode type = parsed.get(name);
    List<String> opened = type == entry.type ? job.entryMethods : Collections.emptyList();
    byte[] repeatable = RepeatableVariant.of(original, own.contains(name), opened);
    SweepVariant sweep = new SweepVariant(repeatable, nextSite);
    nextSite = sweep.nextSite();
    if (atRoot.contains(name)) {
      files.put(name + ".class", original);
    }
    files.put(RepeatableVariant.FOLDER + name + ".class", repeatable);
    files.put(SweepVariant.FOLDER + name + ".class", sweep.bytes);
    files.put(SweepVariant.FOLDER + name + ".hooks", sweep.hookTable());

    Map<String, CodeLayout> layouts = CodeLayout.of(original);
    for (MethodNode method : type.methods) {
      String key = method.name + method.desc;
      if (sweep.methods.containsKey(key)) {
        methods.add(describe(type, method, layouts.get(key), sweep.methods.get(key)));
      }
    }
  }

  private JsonObject describe(
      ClassNode type, MethodNode method, CodeLayout layout, SweepVariant.Sites sites) {
    Instructions code = new Instructions(method);
    List<Integer> unhooked = new ArrayList<>();
    for (int i = 0; i < sites.count; i++) {
      if (!sites.hooked.get(i)) {
        unhooked.add(i);
      }
    }
    return new JsonObject()
        .put("className", type.name.replace('/', '.'))
        .put("name", method.name)
        .put("descriptor", method.desc)
        .put("sourceFile", type.sourceFile == null ? "" : type.sourceFile)
        .put("inLibrary", !own.contains(type.name))
        .put("codeBytes", layout.length)
        .put("firstSite", sites.first)
        .put("bcis", layout.bcis)
        .put("sweepBcis", sites.bcis)
        .put("lines", code.lines)
        .put("loopHeads", code.loopHeads)
        .put("unhooked", unhooked);
  }
}
