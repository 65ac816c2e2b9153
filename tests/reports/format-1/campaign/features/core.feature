// Some programs disagree with the reference interpreter, as they would on a broken VM.
@program
public class Fuzzed {
  public static long run(int a, long b, int rare) {
    return System.getProperty("java.vm.info").contains("interpreted") ? 0 : ${0..99} % 3;
  }
  ${members}
}
