package deoptcheck.builder.instrument;

import deoptcheck.builder.common.Manifest;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** A method's real instructions, without ASM's labels and frames, numbered from 0. */
public final class Instructions {
  final List<AbstractInsnNode> all = new ArrayList<>();
  public final List<Integer> lines = new ArrayList<>();

  /** The targets of backward jumps. */
  public final SortedSet<Integer> loopHeads = new TreeSet<>();

  /** Where paths meet or part: the targets of all jumps, and the handlers. */
  public final SortedSet<Integer> targets = new TreeSet<>();

  private final Map<LabelNode, Integer> labels = new IdentityHashMap<>();

  public Instructions(MethodNode method) {
    int line = 0;
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LabelNode) {
        labels.put((LabelNode) node, all.size());
      } else if (node instanceof LineNumberNode) {
        line = ((LineNumberNode) node).line;
      } else if (node.getOpcode() >= 0) {
        all.add(node);
        lines.add(line);
        targetsOf(node).stream().map(labels::get).filter(Objects::nonNull).forEach(loopHeads::add);
      }
    }
    all.forEach(node -> targetsOf(node).forEach(label -> targets.add(indexOf(label))));
    method.tryCatchBlocks.forEach(block -> targets.add(indexOf(block.handler)));
  }

  public List<Integer> opcodes() {
    return all.stream().map(AbstractInsnNode::getOpcode).collect(Collectors.toList());
  }

  /** The whole numbers that the code names, other than -1 to 5. */
  public SortedSet<Long> constants() {
    SortedSet<Long> found = new TreeSet<>();
    for (AbstractInsnNode node : all) {
      if (node instanceof IntInsnNode && node.getOpcode() != Opcodes.NEWARRAY) {
        found.add((long) ((IntInsnNode) node).operand);
      } else if (node instanceof LookupSwitchInsnNode) {
        ((LookupSwitchInsnNode) node).keys.forEach(key -> found.add((long) key));
      } else if (node instanceof TableSwitchInsnNode) {
        found.add((long) ((TableSwitchInsnNode) node).min);
        found.add((long) ((TableSwitchInsnNode) node).max);
      } else if (node instanceof LdcInsnNode) {
        Object constant = ((LdcInsnNode) node).cst;
        if (constant instanceof Integer || constant instanceof Long) {
          found.add(((Number) constant).longValue());
        }
      }
    }
    return found;
  }

  /** Empty unless the method was compiled with their names. */
  public List<Manifest.Variable> variables(MethodNode method) {
    List<Manifest.Variable> all = new ArrayList<>();
    for (int i = 0; method.localVariables != null && i < method.localVariables.size(); i++) {
      LocalVariableNode local = method.localVariables.get(i);
      Manifest.Variable variable = new Manifest.Variable();
      variable.name = local.name;
      variable.slot = local.index;
      variable.from = labels.getOrDefault(local.start, 0);
      variable.to = labels.getOrDefault(local.end, 0);
      all.add(variable);
    }
    return all;
  }

  int indexOf(LabelNode label) {
    return labels.get(label);
  }

  private static List<LabelNode> targetsOf(AbstractInsnNode node) {
    List<LabelNode> targets = new ArrayList<>();
    if (node instanceof JumpInsnNode) {
      targets.add(((JumpInsnNode) node).label);
    } else if (node instanceof TableSwitchInsnNode) {
      targets.addAll(((TableSwitchInsnNode) node).labels);
      targets.add(((TableSwitchInsnNode) node).dflt);
    } else if (node instanceof LookupSwitchInsnNode) {
      targets.addAll(((LookupSwitchInsnNode) node).labels);
      targets.add(((LookupSwitchInsnNode) node).dflt);
    }
    return targets;
  }
}
