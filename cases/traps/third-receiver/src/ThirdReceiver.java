// Holds a removed argument at a call that was inlined for two classes and now meets a third.
// A broken VM falls into one of the two inlined bodies, or passes an empty argument.

public class ThirdReceiver {
  static class Base {
    int read(int[] cell) {
      return cell[0] + 1;
    }
  }

  static final class Second extends Base {
    @Override
    int read(int[] cell) {
      return cell[0] * 2;
    }
  }

  static final class Third extends Base {
    @Override
    int read(int[] cell) {
      return -cell[0];
    }
  }

  static final Base[] READERS = {new Base(), new Second(), new Third()};

  public static int run(int kind) {
    return READERS[kind].read(new int[] {kind + 40});
  }
}
