package deoptcheck.builder.instrument;

import deoptcheck.builder.common.Job;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The class and the methods at which the harness enters a case. */
public final class EntryPoints {
  /** Null if the case names a class that it does not have. */
  public final ClassNode type;

  /** The class that declares the methods: another than the entry class, if main is inherited. */
  public final ClassNode holder;

  public final List<MethodNode> methods = new ArrayList<>();

  private final Map<String, ClassNode> classes;

  public EntryPoints(
      Job job, String wanted, Map<String, ClassNode> classes, Collection<String> own) {
    this.classes = classes;
    ClassNode named = classes.get(wanted.replace('.', '/'));
    type = named == null && job.program && job.entryIsHint ? guessMainClass(wanted, own) : named;
    MethodNode main = type != null && job.program ? mainOf(type) : null;
    if (main != null) {
      methods.add(main);
    } else if (type != null && !job.program) {
      type.methods.stream()
          .filter(m -> job.entryMethods.contains(m.name) && has(m.access, Opcodes.ACC_STATIC))
          .forEach(methods::add);
    }
    holder = main == null ? type : holderOf(main, type);
  }

  /** A class of that name in any package, or else the only class that declares a main. */
  private ClassNode guessMainClass(String simpleName, Collection<String> own) {
    List<ClassNode> runnable =
        own.stream().map(classes::get).filter(c -> mainOf(c) != null).collect(Collectors.toList());
    List<ClassNode> declaring =
        runnable.stream().filter(c -> c.methods.contains(mainOf(c))).collect(Collectors.toList());
    return runnable.stream()
        .filter(c -> c.name.endsWith("/" + simpleName))
        .findFirst()
        .orElse(declaring.size() == 1 ? declaring.get(0) : null);
  }

  /** Java 25 also launches a main that is not static, or has no parameter. */
  private MethodNode mainOf(ClassNode launched) {
    for (String descriptor : new String[] {CallerClass.MAIN_DESCRIPTOR, "()V"}) {
      for (ClassNode owner : selfAndSupertypes(launched)) {
        for (MethodNode method : owner.methods) {
          if (method.name.equals("main")
              && method.desc.equals(descriptor)
              && !has(method.access, Opcodes.ACC_PRIVATE | Opcodes.ACC_ABSTRACT)
              && (owner == launched || isInherited(method, owner))) {
            return method;
          }
        }
      }
    }
    return null;
  }

  private ClassNode holderOf(MethodNode main, ClassNode launched) {
    return selfAndSupertypes(launched).stream()
        .filter(owner -> owner.methods.contains(main))
        .findFirst()
        .orElse(launched);
  }

  /** Classes come before interfaces, as when the VM resolves a method. */
  private List<ClassNode> selfAndSupertypes(ClassNode start) {
    Set<ClassNode> seen = new LinkedHashSet<>();
    ClassNode next = start;
    while (next != null && seen.add(next)) {
      next = next.superName == null ? null : classes.get(next.superName);
    }
    List<ClassNode> all = new ArrayList<>(seen);
    for (int i = 0; i < all.size(); i++) {
      all.get(i).interfaces.stream()
          .map(classes::get)
          .filter(Objects::nonNull)
          .filter(seen::add)
          .forEach(all::add);
    }
    return all;
  }

  private static boolean isInherited(MethodNode method, ClassNode owner) {
    return !has(owner.access, Opcodes.ACC_INTERFACE) || !has(method.access, Opcodes.ACC_STATIC);
  }

  private static boolean has(int access, int anyOfFlags) {
    return (access & anyOfFlags) != 0;
  }
}
