// Holds a reference that is a removed object, a heap object or null, by the path taken.
// A broken VM copies the heap object, or allocates where the reference was null.

public class MergeWithHeap {
  static final MergeWithHeap SHARED = new MergeWithHeap(70);
  int value;

  MergeWithHeap(int value) {
    this.value = value;
  }

  public static int run(int n) {
    MergeWithHeap p = (n & 1) != 0 ? new MergeWithHeap(n * 11) : (n & 2) == 0 ? SHARED : null;
    if (n < 0) {
      SHARED.value++;
      return p == null ? -1 : p.value;
    }
    return 0;
  }
}
