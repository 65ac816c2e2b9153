// Holds the body's exception while two resources are closed, each of which throws another.
// A broken VM closes one twice, or lets a later exception replace the first.

import deoptcheck.Deopt;

public class TryWithResources {
  static int closed;

  static final class Resource implements AutoCloseable {
    final int id;

    Resource(int id) {
      this.id = id;
    }

    @Override
    public void close() {
      closed = closed * 10 + id;
      Deopt.here();
      throw new IllegalStateException();
    }
  }

  public static int[] run(int id) {
    try (Resource first = new Resource(id); Resource second = new Resource(id + 1)) {
      throw new ArithmeticException(first.id < second.id ? "ordered" : "");
    } catch (ArithmeticException e) {
      return new int[] {closed, e.getSuppressed().length, e.getMessage().length()};
    }
  }
}
