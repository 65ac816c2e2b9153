// Starts and stops tracing through VMDebug, found by reflection as a test for ART would find it.
// A wrong tracing mode afterwards is an AssertionError, which no case catches.

import deoptcheck.TempFiles;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;

final class Controller {
  private Controller() {}

  static void start() throws IOException, ReflectiveOperationException {
    File trace = TempFiles.create("test", ".trace");
    try {
      method("startMethodTracing", String.class, int.class, int.class, boolean.class, int.class)
          .invoke(null, trace.getPath(), 0, 0, false, 1000);
    } finally {
      trace.delete();
    }
    if (!isTracing()) {
      throw new AssertionError("Not tracing.");
    }
  }

  static void stop() throws ReflectiveOperationException {
    method("stopMethodTracing").invoke(null);
    if (isTracing()) {
      throw new AssertionError("Still tracing.");
    }
  }

  private static boolean isTracing() throws ReflectiveOperationException {
    return (Integer) method("getMethodTracingMode").invoke(null) != 0;
  }

  private static Method method(String name, Class<?>... types) throws ReflectiveOperationException {
    return Class.forName("dalvik.system.VMDebug").getMethod(name, types);
  }
}
