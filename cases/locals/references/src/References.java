// Holds references just loaded from the heap, so still compressed, one of them null.
// A broken VM takes a compressed reference for a full one, or decodes null to the heap base.

import deoptcheck.Deopt;

public class References {
  public static String[] run(String[] names, int index) {
    String first = names[0];
    String missing = names[1];
    String chosen = names[index];
    String[] alias = names;
    Deopt.here();
    return new String[] {chosen, missing, first, alias == names ? "same" : "other"};
  }
}
