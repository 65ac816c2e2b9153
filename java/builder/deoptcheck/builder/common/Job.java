package deoptcheck.builder.common;

import java.util.ArrayList;
import java.util.List;

/** What the harness asks of the builder. Gson fills the fields, from one line of JSON. */
public final class Job {
  /** The level that dex files are made for. */
  public static final int ANDROID_API = 26;

  /** What is to be made. */
  public enum Kind {
    /** A case's jar for a worker, with instrumented variants. */
    CASE,
    /** A jar for java or dalvikvm, with the classes as they were compiled. */
    PLAIN,
    /** The harness's own classes, dexed. */
    RUNTIME,
    /** No jar, but the list of what the manifests of the class path add to it. */
    NAMED_PATHS
  }

  /** A source file. The harness has decoded it. */
  public static final class Source {
    public String path;
    public String text;
  }

  public Kind kind;
  public String origin;
  public String output;
  public int release;

  /** That of the VM, which chooses from multi-release jars. The compiler's may be lower. */
  public int vmRelease;

  public boolean program;
  public boolean artTest;
  public String entryClass = "";

  /** The name comes from a file name, so the class may be in a package or be called otherwise. */
  public boolean entryIsHint;

  public List<String> entryMethods = new ArrayList<>();
  public List<String> classPath = new ArrayList<>();
  public List<String> compileOnly = new ArrayList<>();

  /** Later layers are compiled against earlier ones, and replace their classes. */
  public List<List<Source>> sourceLayers = new ArrayList<>();

  /** This many of the first layers are only there for the others to be compiled against. */
  public int layersLeftOut;

  /** For ART: the program d8, or the jar of dx. */
  public String dexer = "";

  public List<Source> smali = new ArrayList<>();
}
