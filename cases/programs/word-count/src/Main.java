// Holds an iterator, boxed counts and a builder, in a program short enough to sweep at every site.
// A broken VM loses a count or repeats a word when it rebuilds the library's inlined frames.

import java.util.Map;
import java.util.TreeMap;

public class Main {
  public static void main(String[] args) {
    Map<String, Integer> counts = new TreeMap<>();
    for (String word : "to be or not to be".split(" ")) {
      counts.merge(word, 1, Integer::sum);
    }
    StringBuilder line = new StringBuilder();
    for (Map.Entry<String, Integer> entry : counts.entrySet()) {
      line.append(entry.getKey()).append('=').append(entry.getValue()).append(';');
    }
    System.out.println(line);
  }
}
