import dalvik.system.VMDebug;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Allocations, collections, initializers and instructions whose numbers are known. */
public final class Counting {
  private static final int N = 5000;
  static Object kept;
  int field = 3;

  static final class Slow {
    static int value = 1;

    static {
      long start = System.nanoTime();
      while (System.nanoTime() - start < 20_000_000) {
        Thread.yield();
      }
    }
  }

  private static int count(int kind) {
    return VMDebug.getAllocCount(kind);
  }

  /** Each array takes 64 bytes. */
  private static void allocate() {
    for (int i = 0; i < N; i++) {
      kept = new long[6];
    }
    kept = null;
  }

  public static void allocations() throws Exception {
    VMDebug.startAllocCounting();
    // Linking a method allocates.
    allocate();
    count(VMDebug.KIND_THREAD_ALLOCATED_OBJECTS);
    VMDebug.resetAllocCount(VMDebug.KIND_ALL_COUNTS);
    allocate();
    int objects = count(VMDebug.KIND_THREAD_ALLOCATED_OBJECTS);
    int bytes = count(VMDebug.KIND_THREAD_ALLOCATED_BYTES);
    Check.equal(N, objects);
    Check.equal(N * 64, bytes);

    Thread other = new Thread(Counting::allocate);
    VMDebug.resetAllocCount(VMDebug.KIND_ALL_COUNTS);
    other.start();
    other.join();
    VMDebug.stopAllocCounting();
    allocate();
    Check.within(0, 100, count(VMDebug.KIND_THREAD_ALLOCATED_OBJECTS));
    Check.within(N, N + 200, count(VMDebug.KIND_GLOBAL_ALLOCATED_OBJECTS));
    VMDebug.resetAllocCount(VMDebug.KIND_GLOBAL_ALLOCATED_OBJECTS);
    Check.equal(0, count(VMDebug.KIND_GLOBAL_ALLOCATED_OBJECTS));
    Check.within(N * 64, N * 70, count(VMDebug.KIND_GLOBAL_ALLOCATED_BYTES));
    Check.equal(0, count(VMDebug.KIND_GLOBAL_EXT_ALLOCATED_BYTES));
  }

  public static void collections() {
    System.gc();
    VMDebug.startAllocCounting();
    allocate();
    Check.equal(0, count(VMDebug.KIND_GLOBAL_FREED_OBJECTS));
    System.gc();
    System.gc();
    VMDebug.stopAllocCounting();
    System.gc();
    Check.equal(2, count(VMDebug.KIND_GLOBAL_GC_INVOCATIONS));
    Check.equal(2, count(VMDebug.KIND_THREAD_GC_INVOCATIONS));
    Check.within(N - 200, N + 200, count(VMDebug.KIND_GLOBAL_FREED_OBJECTS));
    Check.within(N * 60, N * 70, count(VMDebug.KIND_GLOBAL_FREED_BYTES));
  }

  public static void initializers() throws Exception {
    Class.forName("Counting$Slow", false, Counting.class.getClassLoader());
    VMDebug.startAllocCounting();
    Check.equal(1, Slow.value);
    VMDebug.stopAllocCounting();
    Check.equal(1, count(VMDebug.KIND_THREAD_CLASS_INIT_COUNT));
    Check.equal(1, count(VMDebug.KIND_GLOBAL_CLASS_INIT_COUNT));
    Check.within(20_000, 60_000_000, count(VMDebug.KIND_THREAD_CLASS_INIT_TIME));
    Check.within(20_000, 60_000_000, count(VMDebug.KIND_GLOBAL_CLASS_INIT_TIME));
  }

  /** Has the pairs that HotSpot fuses: aload_0 with getfield, and iload with iload or caload. */
  private int loop(int rounds, char[] letters, int unused) {
    int sum = 0;
    for (int i = 0; i < rounds; i++) {
      sum = (sum ^ i) + field + letters[i];
    }
    return sum;
  }

  private static int[] instructionsFor(int rounds) {
    Counting counting = new Counting();
    char[] letters = new char[rounds];
    VMDebug.resetInstructionCount();
    VMDebug.startInstructionCounting();
    VMDebug.startInstructionCounting();
    VMDebug.stopInstructionCounting();
    counting.loop(rounds, letters, 0);
    VMDebug.stopInstructionCounting();
    counting.loop(rounds, letters, 0);
    int[] counts = new int[256];
    VMDebug.getInstructionCount(counts);
    return counts;
  }

  public static void instructions() throws Exception {
    // Lets the VM's own threads finish what the collections gave them.
    Thread.sleep(200);
    instructionsFor(10);
    int[] base = instructionsFor(0);
    int[] counts = instructionsFor(1000);
    int[] expected = new int[256];
    // iload 4 times, iload_1, if_icmpge, ixor, aload_0, getfield, iadd twice, aload_2, caload,
    // istore, iinc, goto.
    for (int opcode :
        new int[] {21, 21, 21, 21, 27, 162, 130, 42, 180, 96, 96, 44, 52, 54, 132, 167}) {
      expected[opcode] += 1000;
    }
    Arrays.setAll(counts, opcode -> counts[opcode] - base[opcode]);
    Check.same(Arrays.toString(expected), Arrays.toString(counts));
    VMDebug.getInstructionCount(new int[3]);
  }

  public static void inGate() {
    Check.throwsLike(
        "java.lang.UnsupportedOperationException: single-stepping is off in a gate run",
        VMDebug::startInstructionCounting);
  }

  public static void cpuTime() {
    long before = VMDebug.threadCpuTimeNanos();
    long between = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    Check.within(before, VMDebug.threadCpuTimeNanos(), between);
  }
}
