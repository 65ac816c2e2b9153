package deoptcheck.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts a case's static state back to how class initialization left it, so that the thousandth call
 * must give the same answer as the first.
 */
public final class Statics {
  /** Read by the harness. It grows with each class, and is 0 while there is nothing to restore. */
  private static int version;

  private static boolean saves = true;

  private static final List<Class<?>> CLASSES = new ArrayList<>();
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
    if (!saves) {
      return;
    }
    CLASSES.add(type);
    Deque<Object> pending = new ArrayDeque<>();
    saveFields(type, null, pending);
    while (!pending.isEmpty()) {
      Object object = pending.pop();
      if (object.getClass().isArray()) {
        saveElements(object, pending);
      }
      for (Class<?> c = object.getClass(); c != null; c = c.getSuperclass()) {
        if (PlainData.hasFieldsOf(object.getClass(), c)) {
          saveFields(c, object, pending);
        }
      }
    }
    version = SLOTS.isEmpty() ? 0 : CLASSES.size();
  }

  /** From now on, the state to put back is the present one. */
  static synchronized void saveAgain() throws IllegalAccessException {
    List<Class<?>> classes = new ArrayList<>(CLASSES);
    forget();
    for (Class<?> type : classes) {
      save(type);
    }
  }

  static synchronized Class<?>[] savedClasses() {
    return CLASSES.toArray(new Class<?>[0]);
  }

  static synchronized void stopSaving() {
    saves = false;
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
    CLASSES.clear();
    version = 0;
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
