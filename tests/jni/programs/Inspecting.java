import dalvik.system.VMDebug;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Scanner;

/** The heap, the classes and the VM's state. The test reads the log and the dumps. */
public final class Inspecting {
  static Object[] kept;

  private Inspecting() {}

  interface Shape {}

  static class Box implements Shape {}

  static final class Cube extends Box {}

  static final class Late {}

  public static void instances() {
    kept = new Object[130];
    Arrays.setAll(kept, i -> i < 100 ? new Box() : new Cube());
    Arrays.fill(kept, 123, 130, kept[0]);
    Check.equal(100, VMDebug.countInstancesOfClass(Box.class, false));
    Check.equal(123, VMDebug.countInstancesOfClass(Box.class, true));
    Class<?>[] types = {Shape.class, Cube.class, null};
    Check.same("[123, 23, 0]", Arrays.toString(VMDebug.countInstancesOfClasses(types, true)));
    Object[][] found = VMDebug.getInstancesOfClasses(types, false);
    Check.equal(0, found[0].length);
    Check.equal(23, found[1].length);
    Check.same(true, Arrays.asList(found[1]).contains(kept[100]));
  }

  public static void classes() throws Exception {
    Class.forName("Inspecting$Box");
    int before = VMDebug.getLoadedClassCount();
    Class.forName("Inspecting$Late", false, Inspecting.class.getClassLoader());
    Check.equal(before + 1, VMDebug.getLoadedClassCount());
    VMDebug.printLoadedClasses(4);
  }

  public static void heapDumps() throws IOException {
    new File("named.dump").createNewFile();
    VMDebug.dumpHprofData("named.dump");
    try (FileOutputStream out = new FileOutputStream("fd.dump")) {
      VMDebug.dumpHprofData("ignored", out.getFD());
      System.gc();
      out.getFD().sync();
    }
    VMDebug.dumpHprofDataDdms();
    new File("ddms").mkdir();
    System.setProperty("deoptcheck.ddms", "ddms");
    VMDebug.dumpHprofDataDdms();
    Check.throwsLike(
        "java.lang.NullPointerException: filename == null", () -> VMDebug.dumpHprofData(null));
    Check.throwsLike("java.nio.file.NoSuchFile", () -> VMDebug.dumpHprofData("missing/x"));
  }

  public static void heapFigures() {
    long[] before = new long[9];
    long[] after = new long[9];
    Arrays.fill(after, -1);
    System.gc();
    long collections = Long.parseLong(VMDebug.getRuntimeStat("art.gc.gc-count"));
    long bytes = Long.parseLong(VMDebug.getRuntimeStats().get("art.gc.bytes-allocated"));
    System.gc();
    VMDebug.getHeapSpaceStats(before);
    byte[] block = new byte[8 << 20];
    VMDebug.getHeapSpaceStats(after);
    Check.within(block.length, block.length * 2L, after[1] - before[1]);
    Check.equal(after[0], after[1] + after[2]);
    Check.same("[0, 0, 0, 0, 0, 0]", Arrays.toString(Arrays.copyOfRange(after, 3, 9)));
    Check.equal(collections + 1, Long.parseLong(VMDebug.getRuntimeStat("art.gc.gc-count")));
    long now = Long.parseLong(VMDebug.getRuntimeStat("art.gc.bytes-allocated"));
    Check.within(block.length, block.length * 2L, now - bytes);
    Check.same(null, VMDebug.getRuntimeStat("unknown"));
  }

  public static void others() throws IOException {
    VMDebug.dumpReferenceTables();
    VMDebug.infopoint(7);
    Check.same(true, Arrays.asList(VMDebug.getVmFeatureList()).contains("hprof-heap-dump"));
    Check.same(false, VMDebug.isDebuggingEnabled());
    Check.same(false, VMDebug.isDebuggerConnected());
    Check.equal(-1, VMDebug.lastDebuggerActivity());
    Check.throwsLike("java.io.IOException", () -> VMDebug.attachAgent("./missing.so"));
    VMDebug.attachAgent(System.getProperty("test.agent") + "=a=b");
    VMDebug.attachAgent(System.getProperty("test.agent") + "=loader", Box.class.getClassLoader());
    Check.equal(-1, VMDebug.KIND_ALL_COUNTS);
    Check.equal(0x400000, VMDebug.KIND_THREAD_CLASS_INIT_TIME);
    Check.equal(0x8000, VMDebug.KIND_GLOBAL_EXT_FREED_BYTES);
  }

  /** Plays the debugger of its own VM, whose JDWP agent has printed its port to a file. */
  public static void debugger() throws Exception {
    Check.same(true, VMDebug.isDebuggingEnabled());
    Check.same(false, VMDebug.isDebuggerConnected());
    int port;
    try (Scanner output = new Scanner(new File("output"))) {
      output.findWithinHorizon("address: (\\d+)", 0);
      port = Integer.parseInt(output.match().group(1));
    }
    try (Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), port)) {
      socket.getOutputStream().write("JDWP-Handshake".getBytes(StandardCharsets.US_ASCII));
      Check.eventually(VMDebug::isDebuggerConnected);
      Check.eventually(() -> VMDebug.lastDebuggerActivity() > 500);
      long idle = VMDebug.lastDebuggerActivity();
      byte[] version = {0, 0, 0, 11, 0, 0, 0, 1, 0, 1, 1};
      socket.getOutputStream().write(version);
      Check.eventually(() -> VMDebug.lastDebuggerActivity() < idle);
    }
    Check.eventually(() -> VMDebug.lastDebuggerActivity() == -1);
  }
}
