// Holds a merged reference next to a direct one to one of the merge's own inputs.
// A broken VM rebuilds that object twice, or not at all when the merge chose the other.

public class MergeAndAlias {
  int value;

  MergeAndAlias(int value) {
    this.value = value;
  }

  public static int run(int n) {
    MergeAndAlias direct = new MergeAndAlias(n * 3);
    MergeAndAlias merged = (n & 1) == 0 ? direct : new MergeAndAlias(n + 40);
    if (n < 0) {
      direct.value--;
      return merged.value * 100 + direct.value;
    }
    return 0;
  }
}
