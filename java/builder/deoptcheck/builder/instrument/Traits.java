package deoptcheck.builder.instrument;

import deoptcheck.builder.common.Manifest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** What an entry method may do, which decides the runs that apply to it. */
public final class Traits {
  private final CallGraph graph;
  private final Set<MethodNode> reachable;

  public Traits(CallGraph graph, EntryPoints entries, MethodNode entry) {
    this.graph = graph;
    List<MethodNode> roots = new ArrayList<>();
    roots.add(entry);
    // An initializer may store objects or lambdas that the entry calls.
    for (ClassNode type : Arrays.asList(entries.type, entries.holder)) {
      type.methods.stream().filter(m -> m.name.equals("<clinit>")).forEach(roots::add);
    }
    reachable = graph.reachableFrom(roots);
  }

  public void describe(Manifest.Entry entry) {
    entry.callsHere = any(reachable, Traits::isHere);
    entry.startsTracing = any(reachable, Traits::isStart);
    entry.readsMode = any(reachable, node -> names(node, "getMethodTracingMode"));
    entry.hasLoop = reachable.stream().anyMatch(m -> firstLoopHead(m) != null);
    entry.togglesAfterLoop = (entry.callsHere || entry.startsTracing) && togglesAfterLoop();
    entry.readsExceptions = reachable.stream().anyMatch(Traits::readsExceptions);
  }

  private boolean togglesAfterLoop() {
    Predicate<AbstractInsnNode> toggles = node -> isHere(node) || isStart(node);
    List<MethodNode> callees = new ArrayList<>();
    for (MethodNode method : reachable) {
      for (AbstractInsnNode node = firstLoopHead(method); node != null; node = node.getNext()) {
        if (toggles.test(node)) {
          return true;
        }
        callees.addAll(graph.calleesOf(node));
      }
    }
    return any(graph.reachableFrom(callees), toggles);
  }

  private static AbstractInsnNode firstLoopHead(MethodNode method) {
    Instructions code = new Instructions(method);
    boolean none = code.loopHeads.isEmpty() || method.name.equals("<clinit>");
    return none ? null : code.all.get(code.loopHeads.first());
  }

  private static boolean any(Set<MethodNode> methods, Predicate<AbstractInsnNode> test) {
    for (MethodNode method : methods) {
      for (AbstractInsnNode node : method.instructions) {
        if (test.test(node)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isHere(AbstractInsnNode node) {
    return calledMethod(node).equals("deoptcheck/Deopt.here");
  }

  private static boolean isStart(AbstractInsnNode node) {
    return names(node, "startMethodTracing") || names(node, "startMethodTracingDdms");
  }

  /** A call of the VMDebug method, or its name as a constant for reflection. */
  private static boolean names(AbstractInsnNode node, String method) {
    return node instanceof LdcInsnNode
        ? method.equals(((LdcInsnNode) node).cst)
        : calledMethod(node).equals("dalvik/system/VMDebug." + method);
  }

  private static String calledMethod(AbstractInsnNode node) {
    if (node instanceof MethodInsnNode) {
      return ((MethodInsnNode) node).owner + "." + ((MethodInsnNode) node).name;
    }
    if (node instanceof InvokeDynamicInsnNode) {
      for (Object argument : ((InvokeDynamicInsnNode) node).bsmArgs) {
        if (argument instanceof Handle) {
          return ((Handle) argument).getOwner() + "." + ((Handle) argument).getName();
        }
      }
    }
    return "";
  }

  /** Whether a handler does anything with its exception but drop or rethrow it. */
  private static boolean readsExceptions(MethodNode method) {
    Instructions code = new Instructions(method);
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      List<AbstractInsnNode> rest = code.all.subList(code.indexOf(block.handler), code.all.size());
      if (rest.get(0).getOpcode() != Opcodes.POP && !onlyRethrows(rest)) {
        return true;
      }
    }
    return false;
  }

  private static boolean onlyRethrows(List<AbstractInsnNode> handler) {
    if (handler.get(0).getOpcode() != Opcodes.ASTORE) {
      return false;
    }
    int slot = ((VarInsnNode) handler.get(0)).var;
    for (int i = 1; i + 1 < handler.size(); i++) {
      AbstractInsnNode node = handler.get(i);
      if (node instanceof VarInsnNode && ((VarInsnNode) node).var == slot) {
        boolean isThrown = handler.get(i + 1).getOpcode() == Opcodes.ATHROW;
        return node.getOpcode() != Opcodes.ALOAD || isThrown;
      }
    }
    return true;
  }
}
