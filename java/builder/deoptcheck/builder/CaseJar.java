package deoptcheck.builder;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.ClassFiles;
import deoptcheck.builder.common.JarWriter;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.common.Manifest;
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
import deoptcheck.builder.instrument.FrameKinds;
import deoptcheck.builder.instrument.Freedom;
import deoptcheck.builder.instrument.Instructions;
import deoptcheck.builder.instrument.RepeatableVariant;
import deoptcheck.builder.instrument.SampledVariant;
import deoptcheck.builder.instrument.SweepVariant;
import deoptcheck.builder.instrument.Traits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.ModuleNode;
import org.objectweb.asm.tree.ModuleProvideNode;

/** Makes a case's jar, with its classes as they are and in variants, and describes it. */
final class CaseJar {
  private final Job job;
  private final Map<String, byte[]> classes;
  private final Map<String, ClassNode> parsed = new TreeMap<>();
  private final Set<String> own;

  /** No library is among them: at the root, its classes would shadow those of its own jar. */
  private final Set<String> atRoot;

  private final Sources sources;
  private final EntryPoints entry;
  private final CallGraph graph;
  private final Freedom freedom;
  private final Map<String, byte[]> files = new LinkedHashMap<>();
  private final Manifest manifest = new Manifest();

  /** Site 0 is Deopt.here(), and site 1 the generated caller's. */
  private int nextSite = 2;

  CaseJar(Job job, SourceCompiler compiler) throws BadCase, IOException {
    this.job = job;
    ClassPath libraries = new ClassPath(job.classPath, job.vmRelease);
    sources = new Sources(job, compiler);
    if (!job.dexer.isEmpty()) {
      Lambdas.desugar(sources.classes);
    }
    classes = sources.classes;
    if (job.artTest) {
      ArtTest test = new ArtTest(classes, compiler.runtimeJar.getPath());
      test.replaceLibrary(classes, sources.smaliClasses);
      manifest.artTest = test.needs;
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
    // HotSpot would put the names into the messages of its exceptions. ART needs them to debug.
    if (hasSources && job.classFolders.isEmpty() && job.dexer.isEmpty()) {
      own.forEach(name -> classes.put(name, ClassFiles.withoutVariableNames(classes.get(name))));
    }
    boolean fromJar = job.entryClass.isEmpty() && libraries.mainClass != null;
    entry = new EntryPoints(job, fromJar ? libraries.mainClass : job.entryClass, parsed, own);
    graph = new CallGraph(parsed);
    freedom = new Freedom(graph, parsed, own);
  }

  /** ART loads no class files, so the dex files hold the libraries too. */
  private void prepareForDex() {
    Map<String, byte[]> ownClasses = new TreeMap<>(classes);
    ownClasses.keySet().retainAll(own);
    classes.keySet().removeAll(own);
    Lambdas.desugar(classes);
    Lambdas.desugar(ownClasses);
    if (!job.artTest) {
      ownClasses.replaceAll((name, bytes) -> Assertions.enable(bytes));
    }
    classes.putAll(ownClasses);
    own.addAll(ownClasses.keySet());
    atRoot.addAll(classes.keySet());
  }

  /** The variants are in no module, so they find its services as a class path's are found. */
  private void addModule(byte[] moduleInfo) {
    ModuleNode module = ClassFiles.parse(moduleInfo).module;
    manifest.moduleName = module.name;
    files.put(ClassPath.MODULE_INFO + ".class", moduleInfo);
    List<ModuleProvideNode> services = module.provides;
    for (int i = 0; services != null && i < services.size(); i++) {
      String providers = String.join("\n", services.get(i).providers).replace('/', '.');
      files.put(
          "META-INF/services/" + services.get(i).service.replace('/', '.'),
          providers.getBytes(StandardCharsets.UTF_8));
    }
  }

  Manifest write() throws BadCase, IOException {
    classes.forEach(this::addClass);
    if (sources.moduleInfo != null) {
      addModule(sources.moduleInfo);
    }
    if (entry.type != null) {
      addEntries();
    }
    new CaseTraits(classes, parsed, own).describe(manifest);
    manifest.siteCount = nextSite;
    manifest.release =
        own.stream().map(classes::get).mapToInt(ClassFiles::releaseOf).max().orElse(0);
    files.putIfAbsent("META-INF/", new byte[0]);
    // A case that is too new for the VM is skipped, which the dexer's error would hide.
    boolean dexes = !job.dexer.isEmpty() && manifest.release <= job.release && !classes.isEmpty();
    JarWriter.store(job.output, dexes ? DexJar.ofCase(job, files, sources) : files);
    return manifest;
  }

  private void addEntries() {
    manifest.entryClass = entry.type.name.replace('/', '.');
    manifest.mainHolder = entry.holder.name.replace('/', '.');
    byte[] caller = CallerClass.generate(entry.type, entry.methods, job.program);
    files.put(CallerClass.nameFor(entry.type) + ".class", caller);
    for (MethodNode method : entry.methods) {
      Manifest.Entry described = new Manifest.Entry();
      described.name = method.name;
      described.descriptor = method.desc;
      described.callerDescriptor = job.program ? CallerClass.MAIN_DESCRIPTOR : method.desc;
      described.isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
      new Traits(graph, entry, method).describe(described);
      manifest.entries.add(described);
    }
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
    Map<String, Integer> sampled = new TreeMap<>();
    for (MethodNode method : type.methods) {
      String key = method.name + method.desc;
      if (sweep.methods.containsKey(key)) {
        if (freedom.of(method) != Freedom.Level.NONE && !entry.methods.contains(method)) {
          sampled.put(key, manifest.methods.size());
        }
        manifest.methods.add(describe(type, method, layouts.get(key), sweep.methods.get(key)));
      }
    }
    if (job.program && job.dexer.isEmpty() && !sampled.isEmpty()) {
      files.put(SampledVariant.FOLDER + name + ".class", SampledVariant.of(repeatable, sampled));
    }
  }

  private Manifest.MethodInfo describe(
      ClassNode type, MethodNode method, CodeLayout layout, SweepVariant.Sites sites) {
    Manifest.MethodInfo info = new Manifest.MethodInfo();
    info.className = type.name.replace('/', '.');
    info.name = method.name;
    info.descriptor = method.desc;
    info.sourceFile = type.sourceFile == null ? "" : type.sourceFile;
    info.inLibrary = !own.contains(type.name);
    info.codeBytes = layout.length;
    info.firstSite = sites.first;
    info.bcis = layout.bcis;
    info.sweepBcis = sites.bcis;
    Instructions code = new Instructions(method);
    info.lines = code.lines;
    info.loopHeads = code.loopHeads;
    info.opcodes = code.opcodes();
    info.targets = code.targets;
    info.isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    info.freedom = freedom.of(method).ordinal();
    if (!info.inLibrary) {
      info.constants = code.constants();
      info.frames = FrameKinds.of(type.name, method);
      info.variables = code.variables(method);
      info.spoilsArguments = FrameKinds.spoilsArguments(method);
    }
    IntStream.range(0, sites.count).filter(i -> !sites.hooked.get(i)).forEach(info.unhooked::add);
    return info;
  }
}
