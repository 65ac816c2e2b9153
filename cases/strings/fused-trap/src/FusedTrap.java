// Holds the parts of a fused concatenation, with no builder, when one of them takes a new path.
// A broken VM restarts the chain with a part missing, or repeats the store that came before it.

public class FusedTrap {
  static int calls;

  public static String run(String name, int number) {
    int call = ++calls;
    return new StringBuilder().append(name).append(number < 0 ? '<' : '>').append(number)
        .append(call).toString();
  }
}
