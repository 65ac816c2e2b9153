// Holds a remainder by a loop's counter, which the loop's own test keeps above zero.
// A broken VM computes the next round's before that test, and dies of SIGFPE, as JDK 8 still does.

public class DivisionByCounter {
  static Object thing = "text";
  static long sum;

  public static int run(int total) {
    Object seen = thing;
    for (int divisor = 26; divisor > 1; divisor -= 2) {
      total += 1 % divisor;
      for (int i = 7; i > 0; i -= 2) {
        Object unused = seen instanceof Object[] ? seen : seen;
        sum *= 31;
      }
    }
    return total;
  }
}
