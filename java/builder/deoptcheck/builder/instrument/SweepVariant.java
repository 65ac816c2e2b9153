package deoptcheck.builder.instrument;

import deoptcheck.builder.common.ClassFiles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A class with a hook, a call of Hooks.at with a number of its own, before each instruction. */
public final class SweepVariant {
  public static final String FOLDER = "META-INF/sweep/";
  static final String HOOKS = "deoptcheck/driver/Hooks";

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
      instrumented = instrument(repeatable, firstSite, HookInsertion.MAX_CODE_BYTES);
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
        int room = (maxCodeBytes - layout.length) / HookInsertion.HOOK_BYTES;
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
    HookInsertion hooks = new HookInsertion(method, code);
    sites.hooked.andNot(hooks.barred());
    sites.hooked.stream().forEach(i -> hooks.addBefore(i, HOOKS, "at", sites.first + i));
    return sites;
  }
}
