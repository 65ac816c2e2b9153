package deoptcheck.driver;

import java.io.IOException;
import java.util.zip.ZipFile;

/**
 * Takes the place of {@link Hooks} where a site is to be a never-taken branch. A compiler inlines
 * {@link #at} and takes the final fields for constants, so all sites but the live one vanish. The
 * harness changes those fields for the time of a compilation.
 */
public final class Fuses {
  /** The compiled visits of the live site that are left until its branch is taken. */
  public static int left;

  private static final int LIVE;
  private static final Fuse FUSE;
  private static final int CALLS_FOR_A_PROFILE = 8000;

  private static byte[] branchClass;

  static {
    LIVE = -1;
    FUSE = null;
  }

  private Fuses() {}

  /** A branch with a profile of its own. */
  public interface Fuse {
    /** Counts a visit. */
    void burn(int site);
  }

  /** It is loaded anew for each trap, since a VM does not plant a trap that it has seen taken. */
  public static final class Branch implements Fuse {
    @Override
    public void burn(int site) {
      if (--left == 0) {
        Hooks.at(site);
      }
    }
  }

  private static final class BranchLoader extends ClassLoader {
    BranchLoader() {
      super(null);
    }

    Class<?> define() {
      return defineClass(null, branchClass, 0, branchClass.length);
    }
  }

  /** The hook. */
  public static void at(int site) {
    if (site == LIVE) {
      FUSE.burn(site);
    }
  }

  static Class<?> newBranchClass(String runtimeJar) throws IOException {
    if (branchClass == null) {
      try (ZipFile jar = new ZipFile(runtimeJar)) {
        branchClass = VariantFiles.read(jar, "deoptcheck/driver/Fuses$Branch.class");
      }
    }
    return new BranchLoader().define();
  }

  static void trainBranch(Fuse fuse) {
    left = -1;
    for (int i = 0; i < CALLS_FOR_A_PROFILE; i++) {
      fuse.burn(0);
    }
  }

  /** With site 0 live, so that the hook's own test is seen to go both ways. */
  static void trainHook() {
    left = -1;
    for (int i = 0; i < CALLS_FOR_A_PROFILE; i++) {
      at(i & 1);
    }
  }
}
