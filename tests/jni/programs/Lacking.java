import dalvik.system.VMDebug;
import dalvik.system.VMDebug.TraceDestination;
import java.io.FileDescriptor;
import java.lang.reflect.Method;

/** The methods for what HotSpot lacks. The test checks all that they print, and their files. */
public final class Lacking {
  private Lacking() {}

  public static void logged() {
    VMDebug.startEmulatorTracing();
    Check.equal(0, VMDebug.getMethodTracingMode());
    VMDebug.stopEmulatorTracing();
    VMDebug.startLowOverheadTraceForAllMethods();
    VMDebug.startLowOverheadTraceForLongRunningMethods(1_000_000);
    Check.equal(0, VMDebug.getMethodTracingMode());
    VMDebug.dumpLowOverheadTrace(TraceDestination.fromFileName("./low.trace"));
    VMDebug.dumpLowOverheadTrace(TraceDestination.fromFileDescriptor(FileDescriptor.out));
    VMDebug.stopLowOverheadTrace();
    VMDebug.suspendAllAndSendVmStart();
  }

  public static void answered() throws Exception {
    Check.same(false, VMDebug.cacheRegisterMap("Work.fib:(I)I"));
    Check.equal(-1, VMDebug.setAllocationLimit(0));
    Check.equal(-1, VMDebug.setGlobalAllocationLimit(0));
    Check.same(null, VMDebug.getExecutableMethodFileOffsets(Object.class.getMethod("toString")));
    Check.same(null, VMDebug.getExecutableMethodFileOffsets(Object.class.getConstructor()));
    Check.throwsLike(
        "java.lang.NullPointerException: method == null",
        () -> VMDebug.getExecutableMethodFileOffsets((Method) null));
  }

  public static void ignored() {
    VMDebug.allowHiddenApiReflectionFrom(Lacking.class);
    VMDebug.setAllocTrackerStackDepth(4);
    VMDebug.setCurrentProcessName("process");
    VMDebug.addApplication("com.example");
    VMDebug.removeApplication("com.example");
    VMDebug.setUserId(10);
    VMDebug.setWaitingForDebugger(true);
    Check.same(false, VMDebug.isDebuggerConnected());
    Check.equal(0, VMDebug.getMethodTracingMode());
  }
}
