// Holds a reference to one of two allocations, which newer compilers remove despite the merge.
// A broken VM reads the selector wrongly and brings back the object of the path not taken.

public class AllocationMerge {
  int x;
  long y;

  AllocationMerge(int x, long y) {
    this.x = x;
    this.y = y;
  }

  public static long run(int n) {
    AllocationMerge p = (n & 1) == 0 ? new AllocationMerge(n, 3) : new AllocationMerge(5, n * 9L);
    // A trap and not a call: C2 keeps a merge whose fields are read after a call.
    return n < 0 ? p.x * 1000 + p.y : 0;
  }
}
