/** Calls a generated program once, as a tester that starts a VM for each program would. */
public final class Driver {
  private Driver() {}

  public static void main(String[] args) {
    System.out.println(Fuzzed.run(1, 2, -1));
  }
}
