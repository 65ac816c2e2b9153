import deoptcheck.Deopt;

/** Stands in for a faulty VM: with -Dfault=1, one method gives a wrong result. */
public class Planted {
  private static final int FAULT = Integer.getInteger("fault", 0);

  public static int sound(int n) {
    Deopt.here();
    return n + 1;
  }

  public static int faulty(int n) {
    Deopt.here();
    return n + 1 + FAULT;
  }
}
