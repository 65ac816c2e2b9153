// Holds a half-built string when code that has seen only Latin-1 text meets a wider character.
// A broken VM goes on with one byte for each character, or appends the first part twice.

public class WideCharacter {
  public static String run(String text, int index) {
    StringBuilder built = new StringBuilder("<");
    char picked = text.charAt(index);
    built.append(picked > 0xff ? '!' : '.').append(picked).append(text, 0, 2);
    return built.append(text.indexOf(picked)).toString();
  }
}
