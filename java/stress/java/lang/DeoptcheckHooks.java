package java.lang;

import java.lang.reflect.Method;

/**
 * What the hooks of a stressed class call. It is in this package because every class loader, module
 * and security manager lets code see that one. A compiler inlines the hooks and takes the final
 * fields for constants, which the harness changes for the time of a compilation.
 */
public final class DeoptcheckHooks {
  private static final int SLOTS = 1 << 16;
  private static final int CALLS_FOR_A_PROFILE = 8000;

  /** For each poll, the visits that are left until it is due. */
  private static final int[] LEFT = new int[SLOTS];

  /** The one hook that is a never-taken branch. */
  private static final int LIVE;

  private static final Fuse FUSE;

  /** The one hook that polls, or -1 for all that can. */
  private static final int POLLED;

  static Harness harness;

  static {
    LIVE = -1;
    FUSE = null;
    POLLED = -1;
  }

  private DeoptcheckHooks() {}

  /** The VM warns if an agent binds natives of this module, so they are in a subclass. */
  public abstract static class Harness {
    protected abstract void due(int hook);

    protected abstract void burnt(int hook);

    protected abstract void compileAhead(Method main);
  }

  /** A branch with a profile of its own. */
  abstract static class Fuse {
    /** The visits that are left until it is taken. */
    int left;

    abstract void burn(int hook);
  }

  /** It is defined anew for each trap, since a VM does not plant one that it has seen taken. */
  static final class Branch0000000 extends Fuse {
    @Override
    void burn(int hook) {
      if (--left == 0) {
        harness.burnt(hook);
      }
    }
  }

  /** Compiles to nothing, unless it is live. */
  public static void at(int hook) {
    if (hook == LIVE) {
      FUSE.burn(hook);
    }
  }

  /** Also lets the harness act now and then, on this thread. */
  public static void poll(int hook) {
    at(hook);
    if ((POLLED < 0 | hook == POLLED) && --LEFT[hook & SLOTS - 1] < 0) {
      harness.due(hook);
    }
  }

  /** For a launcher that has initialized the class of a method which it is about to call once. */
  public static void compileAhead(Method main) {
    harness.compileAhead(main);
  }

  /** Only a frame that has left its compiled code reports the entry of a method inlined there. */
  static void known() {
    harness.due(-1);
    inlined();
  }

  static void inlined() {}

  static void trainBranch(Fuse fuse) {
    fuse.left = -1;
    for (int i = 0; i < CALLS_FOR_A_PROFILE; i++) {
      fuse.burn(0);
    }
  }

  /** With hook 0 live and polled, so that each test is seen to go both ways. */
  static void trainHooks() {
    for (int i = 0; i < CALLS_FOR_A_PROFILE; i++) {
      LEFT[0] = i & 0xFE;
      poll(i & 1);
    }
    LEFT[0] = 0;
  }
}
