// Holds the receivers of virtual, interface, default and super calls, in inlined frames.
// A broken VM loses `this`, or steps over a five-byte invokeinterface as if it had three.

import deoptcheck.Deopt;

public class VirtualReceivers {
  interface Shape {
    int area(int scale);

    default int doubled(int scale) {
      return area(scale) * 2 + scale;
    }
  }

  static class Square implements Shape {
    int side = 3;

    @Override
    public int area(int scale) {
      Deopt.here();
      return side * side * scale;
    }
  }

  static final class Cube extends Square {
    int faces = 6;

    @Override
    public int area(int scale) {
      return super.area(scale + 1) * faces;
    }
  }

  static final Shape[] SHAPES = {new Square(), new Cube()};

  public static int run(int scale) {
    return measure(SHAPES[0], scale) * 1000 + measure(SHAPES[1], scale);
  }

  static int measure(Shape shape, int scale) {
    return shape.doubled(scale) - scale * 3;
  }
}
