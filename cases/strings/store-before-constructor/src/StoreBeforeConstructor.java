// Holds a store made between a builder's allocation and its constructor, whose argument is null.
// A broken VM restarts at the allocation and stores again. JDK 8 does: see open-bugs.

public class StoreBeforeConstructor {
  static int next;

  public static String run(String name) {
    try {
      return copy(name);
    } catch (NullPointerException expected) {
      return next == 1 ? "stored once" : "stored again";
    }
  }

  static String copy(String name) {
    return new StringBuilder(noted(name)).toString();
  }

  static String noted(String name) {
    next++;
    return name;
  }
}
