// Holds short-lived vectors that escape analysis removes, in a step that at last hits the floor.
// A broken VM brings them back empty on that path, which the program's own profile never saw.

import java.util.Arrays;

public class Main {
  static final class Vector {
    final double x;
    final double y;

    Vector(double x, double y) {
      this.x = x;
      this.y = y;
    }

    Vector plus(Vector other) {
      return new Vector(x + other.x, y + other.y);
    }
  }

  static void step(double[] ball) {
    Vector speed = new Vector(ball[2], ball[3]).plus(new Vector(0, -1.0 / 1024));
    Vector place = new Vector(ball[0], ball[1]).plus(speed);
    boolean bounces = place.y < 0;
    ball[0] = place.x;
    ball[1] = Math.abs(place.y);
    ball[2] = speed.x;
    ball[3] = bounces ? -speed.y / 2 : speed.y;
  }

  public static void main(String[] args) {
    double[] ball = {0, 30000, 0.25, 0};
    for (int i = 0; i < 8000; i++) {
      step(ball);
    }
    System.out.println(Arrays.toString(ball));
  }
}
