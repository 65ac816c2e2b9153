package deoptcheck.driver;

import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.StringWriter;
import java.nio.Buffer;
import java.util.Collection;
import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;

/** Which objects are a case's state, to be put back between calls and compared after them. */
final class PlainData {
  private PlainData() {}

  /**
   * Whether the fields that a class declares count in an instance of the type. Of the JDK's own
   * classes, only those do that no other thread and no collector has a hand in.
   */
  static boolean hasFieldsOf(Class<?> type, Class<?> declaring) {
    if (declaring.getClassLoader() != Object.class.getClassLoader() || isTextBuffer(type)) {
      return true;
    }
    String name = declaring.getName();
    if (name.startsWith("java.util.concurrent.")) {
      return name.contains(".atomic.Atomic")
          || name.contains("ConcurrentHashMap")
          || name.contains("CopyOnWrite");
    }
    if (name.startsWith("java.util.")) {
      return !WeakHashMap.class.isAssignableFrom(type)
          && (Collection.class.isAssignableFrom(type)
              || Map.class.isAssignableFrom(type)
              || Map.Entry.class.isAssignableFrom(type)
              || Random.class.isAssignableFrom(type)
              || name.startsWith("java.util.Optional")
              || name.endsWith("$Node")
              || name.endsWith("BitSet"));
    }
    return declaring == ByteArrayOutputStream.class
        || declaring == CharArrayWriter.class
        || declaring == StringWriter.class
        || (Buffer.class.isAssignableFrom(type) && type.getName().startsWith("java.nio.Heap"));
  }

  /** A class of the JDK's whose toString() tells all, and whose fields may hold caches. */
  static boolean isText(Class<?> type) {
    return type.getClassLoader() == Object.class.getClassLoader()
        && (isTextBuffer(type)
            || Number.class.isAssignableFrom(type)
            || type == Character.class
            || type == Boolean.class
            || Enum.class.isAssignableFrom(type)
            || type.getName().startsWith("java.time."));
  }

  private static boolean isTextBuffer(Class<?> type) {
    return type == StringBuilder.class || type == StringBuffer.class;
  }
}
