import java.util.TreeMap;

/** Small methods, its own and the library's, for as many rounds as its argument says. */
public final class Calls {
  private Calls() {}

  private static int fib(int n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
  }

  public static void main(String[] args) {
    long sum = 0;
    for (int round = Integer.parseInt(args[0]); round > 0; round--) {
      TreeMap<Integer, Integer> map = new TreeMap<>();
      for (int i = 0; i < 100; i++) {
        map.put(i * 7919 % 101, fib(i % 12));
      }
      sum += map.lastEntry().getValue();
    }
    System.out.println(sum);
  }
}
