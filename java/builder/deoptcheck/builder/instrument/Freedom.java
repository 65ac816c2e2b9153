package deoptcheck.builder.instrument;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Which of a case's own methods may be given arguments that the case never gave them. Such a call
 * must touch nothing outside the VM, and must end when its hooks throw.
 */
public final class Freedom {
  /** In the order of harness/model/manifest.h. */
  public enum Level {
    NONE,
    NEAR,
    ANY
  }

  /** Past this, a loop may have no hook. */
  private static final int MOST_INSTRUCTIONS = 3000;

  private static final Pattern SIZES_MEMORY =
      Pattern.compile(
          "java/lang/String\\.(repeat|indent|format).*|java/io/PrintStream\\.printf.*"
              + "|java/lang/StringBu(ilder|ffer)\\.(<init>\\(I|setLength|ensureCapacity|repeat).*"
              + "|java/util/(Arrays|BitSet|Collection|Iterator|Optional\\w*|Vector|Stack"
              + "|\\w*(List|Map|Set|Queue|Deque)(\\$Entry)?)\\.(?!\\w*(tream|arallel)).*"
              + "|java/(lang/Iterable|nio/ByteBuffer)\\..*");
  private static final Pattern HARMLESS =
      Pattern.compile(
          "java/lang/(Math|StrictMath)\\.(?!random).*"
              + "|java/lang/(Boolean|Byte|Character|Short|Integer|Long|Float|Double|Number|Enum"
              + "|Record|String|StringBuilder|StringBuffer|CharSequence|Comparable|Runnable"
              + "|AutoCloseable|Throwable|\\w*Exception|\\w*Error)\\.(?!wait).*"
              + "|java/lang/Object\\.(<init>|equals|getClass|clone|toString|hashCode).*"
              + "|java/lang/Class\\.(isInstance|cast|get(Simple)?Name|desiredAssertionStatus).*"
              + "|java/lang/System\\.arraycopy.*|java/lang/Thread\\.holdsLock.*"
              + "|java/util/(Objects|function/\\w+|concurrent/atomic/Atomic(Integer|Long))\\..*"
              + "|java/io/PrintStream\\.print.*|\\[.*\\.clone.*|deoptcheck/Deopt\\.here.*");

  private final Map<String, ClassNode> classes;
  private final Set<String> own;
  private final Map<MethodNode, Level> levels = new HashMap<>();
  private final Map<MethodNode, List<MethodNode>> callers = new HashMap<>();

  /** Stands for every lambda and method reference, any of which an interface call may reach. */
  private final MethodNode anyLambda = new MethodNode(0, "lambda", "()V", null, null);

  public Freedom(CallGraph graph, Map<String, ClassNode> classes, Set<String> own) {
    this.classes = classes;
    this.own = own;
    levels.put(anyLambda, Level.ANY);
    for (String name : own) {
      classes.get(name).methods.forEach(method -> examine(graph, method));
    }
    Deque<MethodNode> pending = new ArrayDeque<>(levels.keySet());
    while (!pending.isEmpty()) {
      MethodNode callee = pending.pop();
      for (MethodNode caller : callers.getOrDefault(callee, Collections.emptyList())) {
        if (lower(caller, levels.get(callee))) {
          pending.push(caller);
        }
      }
    }
  }

  public Level of(MethodNode method) {
    return method.name.startsWith("<") ? Level.NONE : levels.getOrDefault(method, Level.NONE);
  }

  private void examine(CallGraph graph, MethodNode method) {
    boolean isOpaque =
        (method.access & Opcodes.ACC_NATIVE) != 0
            || method.instructions.size() > MOST_INSTRUCTIONS;
    levels.put(method, isOpaque ? Level.NONE : Level.ANY);
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof MethodInsnNode) {
        MethodInsnNode call = (MethodInsnNode) node;
        Level level = levelOf(call.owner, call.name, call.desc);
        lower(method, level);
        if (level != Level.NONE) {
          link(method, graph.calleesOf(node));
        }
        if (call.itf || call.owner.startsWith("java/util/")) {
          link(method, Collections.singletonList(anyLambda));
        }
      } else if (node instanceof InvokeDynamicInsnNode) {
        examineDynamic(graph, method, (InvokeDynamicInsnNode) node);
      } else if (allocatesByValue(node)) {
        lower(method, Level.NEAR);
      }
    }
  }

  private void examineDynamic(CallGraph graph, MethodNode method, InvokeDynamicInsnNode call) {
    if (!call.bsm.getOwner().startsWith("java/lang/")) {
      lower(method, Level.NONE);
    }
    link(anyLambda, graph.calleesOf(call));
    for (Object argument : call.bsmArgs) {
      if (argument instanceof Handle && ((Handle) argument).getTag() > Opcodes.H_PUTSTATIC) {
        Handle target = (Handle) argument;
        lower(anyLambda, levelOf(target.getOwner(), target.getName(), target.getDesc()));
      }
    }
  }

  /** No argument reaches a class initializer. */
  private void link(MethodNode caller, List<MethodNode> callees) {
    for (MethodNode callee : callees) {
      if (!callee.name.equals("<clinit>")) {
        callers.computeIfAbsent(callee, key -> new ArrayList<>()).add(caller);
      }
    }
  }

  private boolean lower(MethodNode method, Level level) {
    boolean isLower = level.compareTo(levels.get(method)) < 0;
    if (isLower) {
      levels.put(method, level);
    }
    return isLower;
  }

  /** Of the call itself. A class of the case's own may inherit the method from any other. */
  private Level levelOf(String owner, String name, String descriptor) {
    String holder = owner;
    for (int depth = 0; own.contains(holder) && depth < own.size(); depth++) {
      ClassNode type = classes.get(holder);
      if (type.methods.stream().anyMatch(m -> m.name.equals(name) && m.desc.equals(descriptor))) {
        return Level.ANY;
      }
      holder = type.superName;
    }
    String call = holder + "." + name + descriptor;
    if (SIZES_MEMORY.matcher(call).matches()) {
      return Level.NEAR;
    }
    return HARMLESS.matcher(call).matches() ? Level.ANY : Level.NONE;
  }

  private static boolean allocatesByValue(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    if (opcode != Opcodes.NEWARRAY && opcode != Opcodes.ANEWARRAY) {
      return opcode == Opcodes.MULTIANEWARRAY;
    }
    int length = node.getPrevious() == null ? -1 : node.getPrevious().getOpcode();
    return length != Opcodes.ARRAYLENGTH && (length < Opcodes.ICONST_0 || length > Opcodes.LDC);
  }
}
