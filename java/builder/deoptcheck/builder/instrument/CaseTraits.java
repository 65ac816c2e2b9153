package deoptcheck.builder.instrument;

import deoptcheck.builder.common.Manifest;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** What a case as a whole may do, which decides how it is started and what is compared. */
public final class CaseTraits {
  private static final Pattern RUNTIME = Pattern.compile("(^|[./])VMDebug\\b|^throughNative$");
  private static final Pattern DEATH_CLASSES =
      Pattern.compile(
          "java/lang/ref/((Weak|Soft|Phantom)Reference|Cleaner)|sun/misc/Cleaner"
              + "|java/util/WeakHashMap");
  private static final Pattern DEATH_METHODS = Pattern.compile("java/lang/Runtime\\.freeMemory");
  private static final Pattern THREAD_CLASSES =
      Pattern.compile(
          "java/util/Timer|java/util/concurrent/.*(Executor|CompletableFuture|ForkJoin|Recursive"
              + "|CountedCompleter|ThreadFactory|StructuredTaskScope|SubmissionPublisher).*");
  private static final Pattern THREAD_METHODS =
      Pattern.compile(
          "java/lang/Thread\\.(<init>|start|startVirtualThread|ofVirtual|ofPlatform)"
              + "|java/util/.*\\.parallel.*|.*\\.parallelStream");
  private static final Pattern HASHES =
      Pattern.compile("[Hh]ash|^java/util/(Set|Map|Random|stream/Collectors)$|^random$|Random$");

  private final Map<String, ClassNode> parsed;
  private final List<ClassNode> own;
  private final Mentions byAll;
  private final Mentions byOwn;

  public CaseTraits(
      Map<String, byte[]> classes, Map<String, ClassNode> parsed, Collection<String> own) {
    this.parsed = parsed;
    this.own = own.stream().map(parsed::get).collect(Collectors.toList());
    byAll = new Mentions(classes.values());
    byOwn = new Mentions(own.stream().map(classes::get).collect(Collectors.toList()));
  }

  public void describe(Manifest manifest) {
    manifest.usesRuntime = byAll.hasText(RUNTIME);
    manifest.watchesObjectDeath = watchesObjectDeath();
    manifest.usesThreads = byOwn.hasClass(THREAD_CLASSES) || byOwn.hasMethod(THREAD_METHODS);
    manifest.usesHashes = byAll.hasText(HASHES);
    manifest.createdThrowables = createdThrowables();
  }

  private boolean watchesObjectDeath() {
    return byOwn.hasClass(DEATH_CLASSES)
        || byOwn.hasMethod(DEATH_METHODS)
        || own.stream()
            .flatMap(type -> type.methods.stream())
            .anyMatch(method -> method.name.equals("finalize") && method.desc.equals("()V"));
  }

  /** Those that the case declares, and those that its own code makes. */
  private List<String> createdThrowables() {
    Set<String> created = new TreeSet<>();
    for (ClassNode type : own) {
      created.add(type.name);
      type.methods.forEach(m -> m.instructions.forEach(node -> addCreated(node, created)));
    }
    return created.stream()
        .filter(this::isThrowable)
        .map(name -> name.replace('/', '.'))
        .collect(Collectors.toList());
  }

  private static void addCreated(AbstractInsnNode node, Set<String> created) {
    if (node.getOpcode() == Opcodes.NEW) {
      created.add(((TypeInsnNode) node).desc);
    } else if (node instanceof InvokeDynamicInsnNode) {
      for (Object argument : ((InvokeDynamicInsnNode) node).bsmArgs) {
        if (argument instanceof Handle
            && ((Handle) argument).getTag() == Opcodes.H_NEWINVOKESPECIAL) {
          created.add(((Handle) argument).getOwner());
        }
      }
    }
  }

  private boolean isThrowable(String name) {
    String ancestor = name;
    for (Set<String> seen = new HashSet<>(); parsed.containsKey(ancestor); ) {
      if (!seen.add(ancestor) || parsed.get(ancestor).superName == null) {
        return false;
      }
      ancestor = parsed.get(ancestor).superName;
    }
    try {
      ClassLoader jdk = ClassLoader.getSystemClassLoader().getParent();
      return Throwable.class.isAssignableFrom(
          Class.forName(ancestor.replace('/', '.'), false, jdk));
    } catch (ClassNotFoundException | LinkageError ofAndroidOrOfNewerJava) {
      return ancestor.endsWith("Exception") || ancestor.endsWith("Error");
    }
  }
}
