// Holds a frame that inlined a method with no overrides, while its callee loads the first one.
// A broken VM lets the frame run on, and calls the inlined method on the new class.

public class OverridingClassLoaded {
  public static class Base {
    int rate() {
      return 2;
    }
  }

  public static final class Late extends Base {
    @Override
    int rate() {
      return 900;
    }
  }

  static final Base USUAL = new Base();

  public static long run(boolean load, int seed) throws ReflectiveOperationException {
    long[] removed = {seed * 0x100000001L};
    return pick(load).rate() + removed[0];
  }

  static Base pick(boolean load) throws ReflectiveOperationException {
    // By name, or the verifier would load the class before anything is compiled.
    return load ? (Base) Class.forName("OverridingClassLoaded$Late").getConstructor().newInstance()
                : USUAL;
  }
}
