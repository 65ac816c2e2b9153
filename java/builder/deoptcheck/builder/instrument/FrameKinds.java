package deoptcheck.builder.instrument;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/** What a frame holds that matters, before each instruction. See MethodInfo::frames. */
public final class FrameKinds extends Analyzer<BasicValue> {
  private static final long MOST_SLOTS = 4_000_000;
  private static final String UNCONSTRUCTED = "unconstructed ";

  private final MethodNode method;
  private final List<BitSet> successors = new ArrayList<>();
  private final List<BitSet> handlers = new ArrayList<>();
  private final List<BitSet> predecessors = new ArrayList<>();

  private FrameKinds(MethodNode method) {
    super(new Values(method));
    this.method = method;
    for (int i = 0; i < method.instructions.size(); i++) {
      successors.add(new BitSet());
      handlers.add(new BitSet());
      predecessors.add(new BitSet());
    }
  }

  /** Empty if the method is huge, has subroutines or is not sound. */
  public static List<String> of(String owner, MethodNode method) {
    List<String> all = new ArrayList<>();
    long slots = (long) method.instructions.size() * (method.maxLocals + method.maxStack);
    int argumentSlots = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
    boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    if (slots > MOST_SLOTS || method.maxLocals < argumentSlots - (isStatic ? 1 : 0)) {
      return all;
    }
    FrameKinds analysis = new FrameKinds(method);
    try {
      analysis.analyze(owner, method);
    } catch (AnalyzerException notSound) {
      return all;
    }
    BitSet[] live = analysis.liveLocals();
    for (int i = 0; i < live.length; i++) {
      int opcode = method.instructions.get(i).getOpcode();
      if (opcode == Opcodes.JSR) {
        return new ArrayList<>();
      }
      if (opcode >= 0) {
        all.add(spell(analysis.getFrames()[i], live[i]));
      }
    }
    return all;
  }

  /** Whether it may leave a value of another type in the slot of an argument. */
  public static boolean spoilsArguments(MethodNode method) {
    List<Integer> safeStores = new ArrayList<>();
    if ((method.access & Opcodes.ACC_STATIC) == 0) {
      safeStores.add(Opcodes.NOP);
    }
    for (Type type : Type.getArgumentTypes(method.desc)) {
      safeStores.add(type.getSort() < Type.ARRAY ? type.getOpcode(Opcodes.ISTORE) : Opcodes.NOP);
      safeStores.addAll(Collections.nCopies(type.getSize() - 1, Opcodes.NOP));
    }
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof VarInsnNode && node.getOpcode() >= Opcodes.ISTORE) {
        int slot = ((VarInsnNode) node).var;
        if (slot < safeStores.size() && safeStores.get(slot) != node.getOpcode()) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  protected void newControlFlowEdge(int from, int to) {
    successors.get(from).set(to);
    predecessors.get(to).set(from);
  }

  @Override
  protected boolean newControlFlowExceptionEdge(int from, int to) {
    // A compiler may drop what only a handler needs, where nothing can throw.
    int opcode = method.instructions.get(from).getOpcode();
    if (opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEDYNAMIC
        || opcode == Opcodes.ATHROW) {
      handlers.get(from).set(to);
      predecessors.get(to).set(from);
    }
    return true;
  }

  @Override
  protected Frame<BasicValue> newFrame(int locals, int stack) {
    return new ConstructingFrame(locals, stack);
  }

  @Override
  protected Frame<BasicValue> newFrame(Frame<? extends BasicValue> frame) {
    return newFrame(frame.getLocals(), frame.getMaxStackSize()).init(frame);
  }

  private BitSet[] liveLocals() {
    BitSet[] live = new BitSet[successors.size()];
    Deque<Integer> pending = new ArrayDeque<>();
    for (int i = 0; i < live.length; i++) {
      live[i] = new BitSet();
      pending.push(i);
    }
    while (!pending.isEmpty()) {
      int index = pending.pop();
      BitSet before = new BitSet();
      successors.get(index).stream().forEach(next -> before.or(live[next]));
      AbstractInsnNode node = method.instructions.get(index);
      if (node instanceof VarInsnNode) {
        before.set(((VarInsnNode) node).var, node.getOpcode() < Opcodes.ISTORE);
      } else if (node instanceof IincInsnNode) {
        before.set(((IincInsnNode) node).var);
      }
      handlers.get(index).stream().forEach(handler -> before.or(live[handler]));
      if (!before.equals(live[index])) {
        live[index] = before;
        predecessors.get(index).stream().forEach(pending::push);
      }
    }
    return live;
  }

  private static String spell(Frame<BasicValue> frame, BitSet live) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; frame != null && i < live.length(); i++) {
      text.append(live.get(i) ? letterOf(frame.getLocal(i)) : '-');
    }
    text.append('|');
    for (int i = 0; frame != null && i < frame.getStackSize(); i++) {
      text.append(letterOf(frame.getStack(i))).append(frame.getStack(i).getSize() == 2 ? "-" : "");
    }
    return text.toString();
  }

  private static char letterOf(BasicValue value) {
    Type type = value.getType();
    return type == null || isUnconstructed(value) ? '-' : type.getDescriptor().charAt(0);
  }

  private static boolean isUnconstructed(BasicValue value) {
    return value.isReference() && value.getType().getInternalName().startsWith(UNCONSTRUCTED);
  }

  /** Tells apart the objects whose constructors have not been called. */
  private static final class Values extends BasicInterpreter {
    private final MethodNode method;

    Values(MethodNode method) {
      super(Opcodes.ASM9);
      this.method = method;
    }

    @Override
    public BasicValue newOperation(AbstractInsnNode node) throws AnalyzerException {
      return node.getOpcode() == Opcodes.NEW
          ? new BasicValue(Type.getObjectType(UNCONSTRUCTED + method.instructions.indexOf(node)))
          : super.newOperation(node);
    }

    @Override
    public BasicValue newParameterValue(boolean isOfInstance, int local, Type type) {
      return local == 0 && method.name.equals("<init>")
          ? new BasicValue(Type.getObjectType(UNCONSTRUCTED))
          : newValue(type);
    }
  }

  private static final class ConstructingFrame extends Frame<BasicValue> {
    ConstructingFrame(int locals, int stack) {
      super(locals, stack);
    }

    @Override
    public void execute(AbstractInsnNode node, Interpreter<BasicValue> values)
        throws AnalyzerException {
      BasicValue made = null;
      if (node instanceof MethodInsnNode && ((MethodInsnNode) node).name.equals("<init>")) {
        int arguments = Type.getArgumentTypes(((MethodInsnNode) node).desc).length;
        made = getStack(getStackSize() - arguments - 1);
      }
      super.execute(node, values);
      for (int i = 0; made != null && i < getLocals(); i++) {
        setLocal(i, made.equals(getLocal(i)) ? BasicValue.REFERENCE_VALUE : getLocal(i));
      }
      for (int i = 0; made != null && i < getStackSize(); i++) {
        setStack(i, made.equals(getStack(i)) ? BasicValue.REFERENCE_VALUE : getStack(i));
      }
    }
  }
}
