// Holds removed objects, with and without locks, at a trap that is taken while the heap is full.
// A broken VM lets the frames go on without them, or keeps a lock of a frame that it has dropped.

public class NoRoomToRebuild {
  static final Object REAL = new Object();
  static Object[] ballast;

  // A VM that cannot rebuild the objects throws into the caller. One that can gives the product.
  public static int plain(int seed) {
    try {
      return triple(seed);
    } catch (OutOfMemoryError notRebuilt) {
      return seed * 3;
    } finally {
      ballast = null;
    }
  }

  public static int locked(int seed) {
    int product = seed * 3;
    try {
      product = tripleLocked(seed);
    } catch (OutOfMemoryError notRebuilt) {
      // The product stands.
    }
    ballast = null;
    return Thread.holdsLock(REAL) ? 0 : product;
  }

  static int triple(int seed) {
    long[] removed = new long[8];
    removed[0] = seed;
    try {
      return fillIfNegative(seed) < 0 ? (int) removed[0] * 3 : seed;
    } catch (OutOfMemoryError notForADroppedFrame) {
      return 0;
    }
  }

  static int tripleLocked(int seed) {
    int[] removed = {0};
    synchronized (REAL) {
      synchronized (removed) {
        removed[0] = inlinedTriple(seed);
      }
    }
    return removed[0];
  }

  static int inlinedTriple(int seed) {
    long[] removed = new long[8];
    removed[0] = seed;
    return fillIfNegative(seed) < 0 ? (int) removed[0] * 3 : seed;
  }

  static int fillIfNegative(int seed) {
    for (int size = seed < 0 ? 1 << 16 : 0; size > 0; size /= 16) {
      try {
        while (true) {
          Object[] more = new Object[size];
          more[0] = ballast;
          ballast = more;
        }
      } catch (OutOfMemoryError full) {
        // Smaller ones may still fit.
      }
    }
    return seed;
  }
}
