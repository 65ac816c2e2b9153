import java.io.File;
import java.lang.reflect.Method;

/** Drives tracing as ART's own tests do: by reflection, into a file that is deleted at once. */
public final class Switchboard {
  private Switchboard() {}

  public static void traceAndThrow() throws Exception {
    File trace = File.createTempFile("test", ".trace");
    find("startMethodTracing", String.class, int.class, int.class, boolean.class, int.class)
        .invoke(null, trace.getPath(), 0, 0, false, 0);
    trace.delete();
    throw new IllegalStateException();
  }

  static void stop() throws Exception {
    find("stopMethodTracing").invoke(null);
  }

  private static Method find(String name, Class<?>... types) throws Exception {
    return Class.forName("dalvik.system.VMDebug").getMethod(name, types);
  }
}
