package deoptcheck.builder.instrument;

import deoptcheck.builder.common.ClassFiles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class with hooks at a seeded choice of places, so few that a compiler inlines and compiles its
 * methods as it would without them. harness/model/stress.h says what each field means.
 */
public final class StressVariant {
  private static final String HOOKS = "java/lang/DeoptcheckHooks";

  /** The sizes up to which HotSpot inlines any method, inlines a hot one, and compiles one. */
  private static final int[] SIZE_LIMITS = {35, 325, 7900};

  private static final int MOST_HOOKS = 32;
  private static final int MOST_LOOP_POLLS = 4;

  public final transient byte[] bytes;
  private final String sourceFile;
  private final List<Method> methods = new ArrayList<>();

  private static final class Method {
    String name;
    int firstHook;
    final List<Integer> hookBcis = new ArrayList<>();
    final List<Integer> polls = new ArrayList<>();
    final List<Integer> loopBcis = new ArrayList<>();
    final List<Integer> marks = new ArrayList<>();

    transient Instructions code;
    final transient BitSet hooked = new BitSet();
  }

  /** Its hooks are numbered from {@code firstHook}. */
  public StressVariant(byte[] original, int firstHook, long seed) {
    ClassNode type = ClassFiles.parse(original);
    sourceFile = type.sourceFile == null ? "" : type.sourceFile;
    Map<String, CodeLayout> before = CodeLayout.of(original);
    Map<String, Method> changed = new LinkedHashMap<>();
    int nextHook = firstHook;
    for (MethodNode node : type.methods) {
      String key = node.name + node.desc;
      if (before.containsKey(key)) {
        Method method = new Method();
        method.name = type.name.replace('/', '.') + '.' + key;
        method.firstHook = nextHook;
        method.code = new Instructions(node);
        int room = node.name.equals("<clinit>") ? 0 : roomIn(before.get(key).length);
        if (room > 0) {
          Random random = new Random(seed * 0x9E3779B97F4A7C15L + method.name.hashCode());
          addHooks(node, method, room, random);
        }
        nextHook += method.hooked.cardinality();
        changed.put(key, method);
      }
    }
    bytes = written(original, type);
    Map<String, CodeLayout> after = CodeLayout.of(bytes);
    changed.forEach(
        (key, method) -> {
          if (bytes == original) {
            method.hooked.clear();
            method.polls.clear();
          }
          describe(method, before.get(key).bcis, after.get(key).bcis);
          methods.add(method);
        });
  }

  private static byte[] written(byte[] original, ClassNode type) {
    try {
      return ClassFiles.rewrite(original, (in, out) -> type.accept(out));
    } catch (ClassTooLargeException constantPoolIsFull) {
      return original;
    }
  }

  /** A method that is just below a limit of inlining still gets one. */
  private static int roomIn(int codeBytes) {
    for (int limit : SIZE_LIMITS) {
      if (codeBytes <= limit) {
        return Math.max(1, Math.min(MOST_HOOKS, (limit - codeBytes) / HookInsertion.HOOK_BYTES));
      }
    }
    return 0;
  }

  private static void addHooks(MethodNode node, Method method, int room, Random random) {
    Instructions code = method.code;
    HookInsertion hooks = new HookInsertion(node, code);
    BitSet barred = hooks.barred();
    List<Integer> chosen = new ArrayList<>(Collections.singleton(0));
    List<Integer> outerLoops = loopsWorthAPoll(code);
    Collections.shuffle(outerLoops, random);
    chosen.addAll(outerLoops.subList(0, Math.min(MOST_LOOP_POLLS, outerLoops.size())));
    final int polls = chosen.size() + (code.loopHeads.isEmpty() ? 1 : 0);
    List<Integer> places = placesIn(code);
    Collections.shuffle(places, random);
    chosen.addAll(places);
    chosen.removeIf(barred::get);
    chosen = chosen.stream().distinct().limit(room).collect(Collectors.toList());
    chosen.forEach(method.hooked::set);
    int hook = method.firstHook;
    for (int i = method.hooked.nextSetBit(0); i >= 0; i = method.hooked.nextSetBit(i + 1), hook++) {
      boolean isPoll = chosen.indexOf(i) < polls;
      hooks.addBefore(i, HOOKS, isPoll ? "poll" : "at", hook);
      if (isPoll) {
        method.polls.add(hook);
      }
    }
  }

  /** A poll in an innermost loop that calls nothing would end most of its optimizations. */
  private static List<Integer> loopsWorthAPoll(Instructions code) {
    List<Integer> heads = new ArrayList<>();
    int lastCallOrLoop = -1;
    for (int i = 0; i < code.all.size(); i++) {
      AbstractInsnNode node = code.all.get(i);
      int target = node instanceof JumpInsnNode ? code.indexOf(((JumpInsnNode) node).label) : i + 1;
      if (target <= i && lastCallOrLoop > target) {
        heads.add(target);
      }
      if (isCall(node.getOpcode()) || code.loopHeads.contains(i)) {
        lastCallOrLoop = i;
      }
    }
    return heads;
  }

  /** Where paths meet or part, after each store to a local, and around each change of the heap. */
  private static List<Integer> placesIn(Instructions code) {
    List<Integer> places = new ArrayList<>();
    for (int i = 1; i < code.all.size(); i++) {
      AbstractInsnNode last = code.all.get(i - 1);
      int opcode = last.getOpcode();
      boolean setsLocal =
          opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE || opcode == Opcodes.IINC;
      if (code.targets.contains(i)
          || last instanceof JumpInsnNode
          || setsLocal
          || changesHeap(opcode)
          || changesHeap(code.all.get(i).getOpcode())) {
        places.add(i);
      }
    }
    return places;
  }

  private static boolean isCall(int opcode) {
    return opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEDYNAMIC;
  }

  private static boolean changesHeap(int opcode) {
    return opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE
        || opcode >= Opcodes.PUTFIELD && opcode <= Opcodes.ANEWARRAY
        || opcode == Opcodes.PUTSTATIC
        || opcode == Opcodes.MONITORENTER
        || opcode == Opcodes.MONITOREXIT;
  }

  private static void describe(Method method, List<Integer> before, List<Integer> after) {
    int shift = 0;
    int line = -1;
    for (int i = 0, at = 0; i < before.size(); i++, at++) {
      if (method.code.loopHeads.contains(i)) {
        method.loopBcis.add(after.get(at));
      }
      if (method.hooked.get(i)) {
        method.hookBcis.add(after.get(at + 1));
        at += 2;
      }
      if (after.get(at) - before.get(i) != shift || method.code.lines.get(i) != line) {
        shift = after.get(at) - before.get(i);
        line = method.code.lines.get(i);
        Collections.addAll(method.marks, after.get(at), before.get(i), line);
      }
    }
  }
}
