package deoptcheck.jtreg;

import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import javax.management.ObjectName;

/** Writes what a test's {@code @requires} may ask about, as lines of NAME=VALUE. */
public final class VmProperties {
  private VmProperties() {}

  /** Takes the file to write, and then the suite's own classes that give further properties. */
  public static void main(String[] args) throws Exception {
    Map<String, String> all = new TreeMap<>();
    System.getProperties().forEach((name, value) -> all.put(name.toString(), value.toString()));
    all.put("os.processors", Integer.toString(Runtime.getRuntime().availableProcessors()));
    all.put("os.maxMemory", sizeOf("TotalPhysicalMemorySize"));
    all.put("os.maxSwap", sizeOf("TotalSwapSpaceSize"));
    for (int i = 1; i < args.length; i++) {
      Object more = ((Callable<?>) Class.forName(args[i]).getConstructor().newInstance()).call();
      ((Map<?, ?>) more).forEach((name, value) -> all.put(name.toString(), String.valueOf(value)));
    }
    try (PrintWriter file = new PrintWriter(args[0], "UTF-8")) {
      all.forEach((name, value) -> file.println((name + '=' + value).replace('\n', ' ')));
    }
  }

  private static String sizeOf(String attribute) throws Exception {
    ObjectName system = new ObjectName(ManagementFactory.OPERATING_SYSTEM_MXBEAN_NAME);
    return ManagementFactory.getPlatformMBeanServer().getAttribute(system, attribute).toString();
  }
}
