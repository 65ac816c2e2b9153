public class Fuzzed {
  public static long run(int a, long b, int rare) {
    return System.getProperty("java.vm.info").contains("interpreted") ? 0 : 43 % 3;
  }
}
