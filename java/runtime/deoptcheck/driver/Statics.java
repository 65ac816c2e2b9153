package deoptcheck.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;

/**
 * Puts a case's static state back to how class initialization left it, so that the thousandth call
 * must give the same answer as the first.
 */
public final class Statics {
  private static final int MAX_OBJECTS = 100_000;

  /** Read by the harness, which skips the call of restore() while there is nothing to do. */
  private static boolean anySaved;

  private static final List<Slot> SLOTS = new ArrayList<>();
  private static final Map<Object, Object> SEEN = new IdentityHashMap<>();

  private Statics() {}

  /** A field's saved value, or with no field a copy of an array. */
  private static final class Slot {
    final Object holder;
    final Field field;
    final Object value;

    Slot(Object holder, Field field, Object value) {
      this.holder = holder;
      this.field = field;
      this.value = value;
    }
  }

  /** Called at the end of the initializer of each of the case's classes. */
  public static synchronized void save(Class<?> type) throws IllegalAccessException {
    Deque<Object> pending = new ArrayDeque<>();
    saveFields(type, null, pending);
    while (!pending.isEmpty() && SEEN.size() < MAX_OBJECTS) {
      Object object = pending.pop();
      if (object.getClass().isArray()) {
        saveElements(object, pending);
      }
      for (Class<?> c = object.getClass(); c != null; c = c.getSuperclass()) {
        if (c.getClassLoader() != Object.class.getClassLoader() || isPlainData(object, c)) {
          saveFields(c, object, pending);
        }
      }
    }
    anySaved = !SLOTS.isEmpty();
  }

  static synchronized void restore() throws IllegalAccessException {
    for (int i = 0; i < SLOTS.size(); i++) {
      Slot slot = SLOTS.get(i);
      if (slot.field == null) {
        System.arraycopy(slot.value, 0, slot.holder, 0, Array.getLength(slot.value));
      } else {
        slot.field.set(slot.holder, slot.value);
      }
    }
  }

  static synchronized void forget() {
    SLOTS.clear();
    SEEN.clear();
    anySaved = false;
  }

  /** Of the JDK's own classes, only those that no other thread and no collector has a hand in. */
  private static boolean isPlainData(Object object, Class<?> type) {
    if (object instanceof StringBuilder || object instanceof StringBuffer) {
      return true;
    }
    String name = type.getName();
    if (name.startsWith("java.util.concurrent.")) {
      return name.contains(".atomic.Atomic") || name.contains("ConcurrentHashMap");
    }
    return name.startsWith("java.util.")
        && !(object instanceof WeakHashMap)
        && (object instanceof Collection
            || object instanceof Map
            || object instanceof Map.Entry
            || object instanceof Random
            || name.endsWith("$Node")
            || name.endsWith("BitSet"));
  }

  private static void saveFields(Class<?> type, Object holder, Deque<Object> pending)
      throws IllegalAccessException {
    Field[] fields;
    try {
      fields = type.getDeclaredFields();
    } catch (LinkageError missingFieldType) {
      return;
    }
    for (Field field : fields) {
      boolean fixed = Modifier.isFinal(field.getModifiers());
      if (Modifier.isStatic(field.getModifiers()) != (holder == null)
          || (fixed && (field.getType().isPrimitive() || field.getType() == String.class))) {
        continue;
      }
      open(field);
      Object value = field.get(holder);
      if (!fixed) {
        SLOTS.add(new Slot(holder, field, value));
      }
      if (!field.getType().isPrimitive()) {
        visit(value, pending);
      }
    }
  }

  private static void saveElements(Object array, Deque<Object> pending) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    SLOTS.add(new Slot(array, null, copy));
    if (array instanceof Object[]) {
      for (Object element : (Object[]) array) {
        visit(element, pending);
      }
    }
  }

  private static void visit(Object object, Deque<Object> pending) {
    if (object != null && SEEN.put(object, object) == null) {
      pending.push(object);
    }
  }

  /** Like setAccessible(true), which modules would refuse for the JDK's collections. */
  private static native void open(Field field);
}
