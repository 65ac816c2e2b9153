// Holds a chain of three removed objects that ends in a removed array, named only by its head.
// A broken VM rebuilds the first level only, or shares one object between two links.

public class LinkedChain {
  final long value;
  final Object next;

  LinkedChain(long value, Object next) {
    this.value = value;
    this.next = next;
  }

  public static long run(int seed) {
    Object tail = new int[] {seed * 7};
    LinkedChain head = link(seed, link(seed * 3L, link(seed * 5L, tail)));
    if (seed < 0) {
      LinkedChain second = (LinkedChain) head.next;
      LinkedChain third = (LinkedChain) second.next;
      int[] end = (int[]) third.next;
      return ((head.value * 100 + second.value) * 100 + third.value) * 100 + end[0];
    }
    return head.value;
  }

  static LinkedChain link(long value, Object next) {
    return new LinkedChain(value, next);
  }
}
