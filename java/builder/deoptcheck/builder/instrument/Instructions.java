package deoptcheck.builder.instrument;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** A method's real instructions, without ASM's labels and frames, numbered from 0. */
public final class Instructions {
  final List<AbstractInsnNode> all = new ArrayList<>();
  public final List<Integer> lines = new ArrayList<>();

  /** The targets of backward jumps. */
  public final SortedSet<Integer> loopHeads = new TreeSet<>();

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
