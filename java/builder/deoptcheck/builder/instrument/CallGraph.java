package deoptcheck.builder.instrument;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Which of a case's methods an instruction may lead to. It errs on the side of too many. */
public final class CallGraph {
  private final Map<String, ClassNode> classes;
  private final List<MethodNode> everyMethod = new ArrayList<>();
  private final Map<String, List<MethodNode>> instanceMethods = new HashMap<>();

  public CallGraph(Map<String, ClassNode> classes) {
    this.classes = classes;
    classes.values().forEach(type -> everyMethod.addAll(type.methods));
    for (MethodNode method : everyMethod) {
      if (!isStatic(method) && !method.name.equals("<init>")) {
        String key = method.name + method.desc;
        instanceMethods.computeIfAbsent(key, k -> new ArrayList<>()).add(method);
      }
    }
  }

  Set<MethodNode> reachableFrom(Collection<MethodNode> roots) {
    Set<MethodNode> reached = new HashSet<>(roots);
    Deque<MethodNode> pending = new ArrayDeque<>(reached);
    while (!pending.isEmpty() && reached.size() < everyMethod.size()) {
      for (AbstractInsnNode instruction : pending.pop().instructions) {
        calleesOf(instruction).stream().filter(reached::add).forEach(pending::push);
      }
    }
    return reached;
  }

  List<MethodNode> calleesOf(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode) {
      MethodInsnNode call = (MethodInsnNode) instruction;
      return isReflective(call) ? everyMethod : targets(call.owner, call.name, call.desc);
    }
    if (instruction instanceof FieldInsnNode) {
      return targets(((FieldInsnNode) instruction).owner, "<clinit>", "()V");
    }
    if (instruction instanceof InvokeDynamicInsnNode) {
      List<MethodNode> callees = new ArrayList<>();
      for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
        if (argument instanceof Handle) {
          Handle handle = (Handle) argument;
          callees.addAll(targets(handle.getOwner(), handle.getName(), handle.getDesc()));
        }
      }
      return callees;
    }
    return Collections.emptyList();
  }

  private List<MethodNode> targets(String owner, String name, String descriptor) {
    List<MethodNode> found =
        new ArrayList<>(instanceMethods.getOrDefault(name + descriptor, Collections.emptyList()));
    // The JDK may call any method of an object once it exists.
    boolean constructs = name.equals("<init>");
    Set<ClassNode> seen = new HashSet<>();
    for (ClassNode c = classes.get(owner); c != null && seen.add(c); c = classes.get(c.superName)) {
      for (MethodNode method : c.methods) {
        boolean named = method.name.equals(name) && method.desc.equals(descriptor);
        if (named || method.name.equals("<clinit>") || (constructs && !isStatic(method))) {
          found.add(method);
        }
      }
    }
    return found;
  }

  private static boolean isReflective(MethodInsnNode call) {
    return call.owner.startsWith("java/lang/reflect/")
        || call.owner.startsWith("java/lang/invoke/")
        || (call.owner.equals("java/lang/Class") && call.name.matches("forName|newInstance"));
  }

  private static boolean isStatic(MethodNode method) {
    return (method.access & Opcodes.ACC_STATIC) != 0;
  }
}
