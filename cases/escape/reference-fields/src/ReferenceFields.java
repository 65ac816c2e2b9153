// Holds a removed object whose fields point to a heap object, a constant and null.
// A broken VM stores a full reference in a compressed field, or leaves the field empty.

import deoptcheck.Deopt;

public class ReferenceFields {
  String loaded;
  String constant;
  String cleared;
  String[] argument;

  public static String[] run(String[] names) {
    ReferenceFields o = new ReferenceFields();
    o.loaded = names[1];
    o.constant = "oak";
    o.cleared = names[0];
    o.argument = names;
    o.cleared = null;
    Deopt.here();
    return new String[] {o.loaded, o.constant, o.cleared, o.argument[0]};
  }
}
