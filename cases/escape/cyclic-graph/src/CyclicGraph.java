// Holds two local objects that point to each other, one of them also to itself.
// A broken VM recurses for ever, or fills in a link before its target has been allocated.

import deoptcheck.Deopt;

public class CyclicGraph {
  int value;
  CyclicGraph next;
  CyclicGraph self;

  public static int run(int seed) {
    CyclicGraph a = new CyclicGraph();
    CyclicGraph b = new CyclicGraph();
    a.value = seed * 5;
    b.value = seed * 9;
    a.next = b;
    b.next = a;
    b.self = b;
    // C2 leaves a cycle on the heap. A compiler with partial escape analysis removes it.
    Deopt.here();
    a.value++;
    return a.next.value * 10000 + a.next.next.value * 100 + b.self.next.value;
  }
}
