package deoptcheck.builder.instrument;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Puts hooks, which are calls of a static method with a number, into one method. */
final class HookInsertion {
  static final int HOOK_BYTES = 6;

  /** Past 32 KiB, jumps would have to be rewritten. The margin is for the padding of switches. */
  static final int MAX_CODE_BYTES = 30_000;

  private final MethodNode method;
  private final Instructions code;

  HookInsertion(MethodNode method, Instructions code) {
    this.method = method;
    this.code = code;
    keepLabelsOfAllocations();
    method.maxStack++;
  }

  /**
   * The instructions that can have none. C1 refuses a method that has a call in a handler which
   * covers itself, as those of synchronized and finally blocks do.
   */
  BitSet barred() {
    BitSet barred = new BitSet();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      int handler = code.indexOf(block.handler);
      if (code.indexOf(block.start) <= handler && handler < code.indexOf(block.end)) {
        barred.set(handler, code.indexOf(block.end));
      }
    }
    return barred;
  }

  void addBefore(int index, String holder, String name, int number) {
    InsnList hook = new InsnList();
    boolean isShort = number <= Short.MAX_VALUE;
    hook.add(isShort ? new IntInsnNode(Opcodes.SIPUSH, number) : new LdcInsnNode(number));
    hook.add(new MethodInsnNode(Opcodes.INVOKESTATIC, holder, name, "(I)V", false));
    AbstractInsnNode instruction = code.all.get(index);
    AbstractInsnNode before = instruction.getPrevious();
    AbstractInsnNode place = before instanceof AllocationLabel ? before : instruction;
    method.instructions.insertBefore(place, hook);
  }

  /** Stays with its NEW, while the labels that jumps use come to point at the hook. */
  private static final class AllocationLabel extends LabelNode {}

  /** Stack maps name an object that is not yet constructed by the place of its NEW. */
  private void keepLabelsOfAllocations() {
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node instanceof FrameNode) {
        FrameNode frame = (FrameNode) node;
        for (List<Object> types : Arrays.asList(frame.local, frame.stack)) {
          if (types != null) {
            types.replaceAll(t -> t instanceof LabelNode ? labelOfNew((LabelNode) t) : t);
          }
        }
      }
    }
  }

  private AbstractInsnNode labelOfNew(LabelNode shared) {
    AbstractInsnNode allocation = shared;
    while (allocation.getOpcode() < 0) {
      allocation = allocation.getNext();
    }
    if (!(allocation.getPrevious() instanceof AllocationLabel)) {
      method.instructions.insertBefore(allocation, new AllocationLabel());
    }
    return allocation.getPrevious();
  }
}
