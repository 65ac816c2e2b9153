package deoptcheck.builder.instrument;

import deoptcheck.builder.common.ClassFiles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A class with a hook, a call of Hooks.at with a number of its own, before each instruction. */
public final class SweepVariant {
  public static final String FOLDER = "META-INF/sweep/";
  static final String HOOKS = "deoptcheck/driver/Hooks";
  private static final int HOOK_BYTES = 6;

  /** Past 32 KiB, jumps would have to be rewritten. The margin is for the padding of switches. */
  private static final int MAX_CODE_BYTES = 30_000;

  public final byte[] bytes;

  /** By name and descriptor. Class initializers have no sites. */
  public final Map<String, Sites> methods = new HashMap<>();

  private int nextSite;

  /** One site for each instruction of a method. */
  public static final class Sites {
    public int first;
    public int count;
    public final BitSet hooked = new BitSet();

    /** Where each site starts in the instrumented method. */
    public final List<Integer> bcis = new ArrayList<>();
  }

  public SweepVariant(byte[] repeatable, int firstSite) {
    byte[] instrumented;
    try {
      instrumented = instrument(repeatable, firstSite, MAX_CODE_BYTES);
    } catch (ClassTooLargeException constantPoolIsFull) {
      instrumented = instrument(repeatable, firstSite, 0);
    }
    bytes = instrumented;
    Map<String, CodeLayout> layouts = CodeLayout.of(bytes);
    methods.forEach(
        (key, sites) -> {
          for (int i = 0, at = 0; i < sites.count; at += sites.hooked.get(i++) ? 3 : 1) {
            sites.bcis.add(layouts.get(key).bcis.get(at));
          }
        });
  }

  public int nextSite() {
    return nextSite;
  }

  /** Pairs of site and file offset, for the loader to blank the hooks that a run leaves out. */
  public byte[] hookTable() {
    Map<String, CodeLayout> layouts = CodeLayout.of(bytes);
    int hooks = methods.values().stream().mapToInt(sites -> sites.hooked.cardinality()).sum();
    ByteBuffer table = ByteBuffer.allocate(8 * hooks);
    methods.forEach(
        (key, sites) -> {
          int code = layouts.get(key).fileOffset;
          sites.hooked.stream()
              .forEach(i -> table.putInt(sites.first + i).putInt(code + sites.bcis.get(i)));
        });
    return table.array();
  }

  private byte[] instrument(byte[] original, int firstSite, int maxCodeBytes) {
    nextSite = firstSite;
    Map<String, CodeLayout> layouts = CodeLayout.of(original);
    ClassNode type = ClassFiles.parse(original);
    for (MethodNode method : type.methods) {
      CodeLayout layout = layouts.get(method.name + method.desc);
      if (layout != null && !method.name.equals("<clinit>")) {
        int room = (maxCodeBytes - layout.length) / HOOK_BYTES;
        methods.put(method.name + method.desc, addHooks(method, room));
      }
    }
    return ClassFiles.rewrite(original, (in, out) -> type.accept(out));
  }

  private Sites addHooks(MethodNode method, int room) {
    Instructions code = new Instructions(method);
    Sites sites = new Sites();
    sites.first = nextSite;
    sites.count = code.all.size();
    nextSite += sites.count;
    for (int i = 0; room > 0 && i < sites.count; i += (sites.count + room - 1) / room) {
      sites.hooked.set(i);
    }
    // C1 refuses a method that has a call in a handler which covers itself, as those of
    // synchronized and finally blocks do.
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      int handler = code.indexOf(block.handler);
      if (code.indexOf(block.start) <= handler && handler < code.indexOf(block.end)) {
        sites.hooked.clear(handler, code.indexOf(block.end));
      }
    }
    keepLabelsOfAllocations(method);
    sites.hooked.stream().forEach(i -> addHook(method, code.all.get(i), sites.first + i));
    method.maxStack++;
    return sites;
  }

  private static void addHook(MethodNode method, AbstractInsnNode instruction, int site) {
    InsnList hook = new InsnList();
    boolean isShort = site <= Short.MAX_VALUE;
    hook.add(isShort ? new IntInsnNode(Opcodes.SIPUSH, site) : new LdcInsnNode(site));
    hook.add(new MethodInsnNode(Opcodes.INVOKESTATIC, HOOKS, "at", "(I)V", false));
    AbstractInsnNode before = instruction.getPrevious();
    AbstractInsnNode place = before instanceof AllocationLabel ? before : instruction;
    method.instructions.insertBefore(place, hook);
  }

  /** Stays with its NEW, while the labels that jumps use come to point at the hook. */
  private static final class AllocationLabel extends LabelNode {}

  /** Stack maps name an object that is not yet constructed by the place of its NEW. */
  private static void keepLabelsOfAllocations(MethodNode method) {
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node instanceof FrameNode) {
        FrameNode frame = (FrameNode) node;
        for (List<Object> types : Arrays.asList(frame.local, frame.stack)) {
          if (types != null) {
            types.replaceAll(t -> t instanceof LabelNode ? labelOfNew(method, (LabelNode) t) : t);
          }
        }
      }
    }
  }

  private static AbstractInsnNode labelOfNew(MethodNode method, LabelNode shared) {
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
