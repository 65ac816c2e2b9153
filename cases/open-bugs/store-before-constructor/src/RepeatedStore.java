// Holds a store made between a builder's allocation and its constructor, whose argument is null.
// A broken VM restarts at the allocation and stores again: JDK-8290705, still in JDK 8.

public class RepeatedStore {
  static int stores;

  public static int run(String name) {
    try {
      return new StringBuilder(noted(name)).toString().length();
    } catch (NullPointerException expected) {
      return stores;
    }
  }

  static String noted(String name) {
    stores++;
    return name;
  }
}
