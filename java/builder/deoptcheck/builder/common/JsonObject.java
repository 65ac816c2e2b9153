package deoptcheck.builder.common;

import java.util.StringJoiner;

/** Writes one JSON object, in ASCII. Numbers, booleans and lists print as JSON by themselves. */
public final class JsonObject {
  private final StringJoiner members = new StringJoiner(",", "{", "}");

  public JsonObject put(String key, Object value) {
    members.add(quote(key) + ":" + (value instanceof String ? quote((String) value) : value));
    return this;
  }

  @Override
  public String toString() {
    return members.toString();
  }

  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints()
        .map(c -> Character.getType(c) == Character.SURROGATE ? '?' : c)
        .forEach(c -> escape(c, quoted));
    return quoted.append('"').toString();
  }

  private static void escape(int codePoint, StringBuilder out) {
    for (char c : Character.toChars(codePoint)) {
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        out.append(c);
      }
    }
  }
}
