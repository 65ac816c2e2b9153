package deoptcheck.builder;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The class and the methods at which the harness enters a case. */
final class EntryPoints {
  /** Null if the case names a class that it does not have. */
  final ClassNode type;

  final List<MethodNode> methods = new ArrayList<>();

  EntryPoints(Job job, String wanted, Map<String, ClassNode> classes, Collection<String> own) {
    ClassNode named = classes.get(wanted.replace('.', '/'));
    if (job.program) {
      type = named != null || !job.entryIsHint ? named : guessMainClass(wanted, classes, own);
      if (type != null && mainOf(type) != null) {
        methods.add(mainOf(type));
      }
    } else {
      type = named;
      for (MethodNode method : type == null ? new ArrayList<MethodNode>() : type.methods) {
        if (job.entryMethods.contains(method.name) && (method.access & Opcodes.ACC_STATIC) != 0) {
          methods.add(method);
        }
      }
    }
  }

  /** A class of that name in any package, or else the only class that has a main. */
  private static ClassNode guessMainClass(
      String simpleName, Map<String, ClassNode> classes, Collection<String> own) {
    List<ClassNode> candidates =
        own.stream().map(classes::get).filter(c -> mainOf(c) != null).collect(Collectors.toList());
    return candidates.stream()
        .filter(c -> c.name.endsWith("/" + simpleName) || candidates.size() == 1)
        .findFirst()
        .orElse(null);
  }

  /** Java 25 also launches a main that is not static, or has no parameter. */
  private static MethodNode mainOf(ClassNode type) {
    return type.methods.stream()
        .filter(m -> m.name.equals("main") && (m.access & Opcodes.ACC_PRIVATE) == 0)
        .filter(m -> m.desc.equals(CallerClass.MAIN_DESCRIPTOR) || m.desc.equals("()V"))
        .max(Comparator.comparing(m -> m.desc.length()))
        .orElse(null);
  }
}
