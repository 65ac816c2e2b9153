// Holds two references on the stack, for the comparison that closes a walk round a ring.
// A broken VM misreads a reference that is in a register, or skips the comparison.

public class ReferenceComparison {
  static final class Link {
    Link next;
    int visits;
  }

  public static long run(int seed) {
    long total = seed;
    Link start = ring(64);
    Link link = start;
    do {
      do {
        total = total * 31 + link.visits++;
        link = link.next;
      } while (link != start);
      total = -total;
    } while (link.visits < 50);
    return total;
  }

  static Link ring(int size) {
    Link last = new Link();
    Link first = last;
    while (--size > 0) {
      Link link = new Link();
      link.next = first;
      first = link;
    }
    last.next = first;
    return first;
  }
}
