// Holds a lock in a frame that relies on an interface having one implementor, as a second loads.
// A broken VM keeps the inlined call, or loses the lock on the way to the interpreter.

public class SecondImplementor {
  interface Source {
    int read(int seed);
  }

  static final class First implements Source {
    @Override
    public int read(int seed) {
      return seed + 1;
    }
  }

  public static final class Second implements Source {
    @Override
    public int read(int seed) {
      return seed * -50;
    }
  }

  static final Source USUAL = new First();

  public static int run(boolean load, int seed) throws ReflectiveOperationException {
    synchronized (new Object()) {
      return pick(load).read(seed) + seed;
    }
  }

  static Source pick(boolean load) throws ReflectiveOperationException {
    // By name, or the verifier would load the class before anything is compiled.
    return load ? (Source) Class.forName("SecondImplementor$Second").getConstructor().newInstance()
                : USUAL;
  }
}
