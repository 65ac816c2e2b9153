package deoptcheck.builder.common;

import java.util.ArrayList;
import java.util.List;

/** What the harness asks of the builder. Gson fills the fields, from one line of JSON. */
public final class Job {
  /** What is to be made. */
  public enum Kind {
    /** A case's jar for a worker, with instrumented variants. */
    CASE,
    /** A folder of class files, as javac and Jasmin write them. */
    CLASSES,
    /** A jar for java or dalvikvm, of the parts as they are. */
    PLAIN,
    /** The harness's own classes, dexed. */
    RUNTIME,
    /** No jar, but the list of what the manifests of the class path add to it. */
    NAMED_PATHS,
    /** The class file at the origin, with the hooks of stress. */
    HOOKED,
    /** Whatever javac makes of its options, which name the files. */
    JAVAC
  }

  /** A source file. The harness has decoded it. */
  public static final class Source {
    public String path;
    public String text;
  }

  /** What becomes one dex file of a plain jar, or more where one is too small. */
  public static final class Part {
    /** A folder of class files, or a file that goes into the jar as it is. It may be absent. */
    public String path;

    public List<Source> smali;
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

  /** Folders of the case's own classes, which are compiled already. The first one counts. */
  public List<String> classFolders = new ArrayList<>();

  public List<String> javacOptions = new ArrayList<>();

  /** For ART: the program d8, its jar, or the jar of dx. */
  public String dexer = "";

  public List<String> dexerOptions = new ArrayList<>();

  /** The level that dex files are made for. */
  public int apiLevel;

  public boolean desugars;

  public List<Part> parts = new ArrayList<>();

  /** Where the dex files of a plain jar are left too, unless it is empty. */
  public String dexFolder = "";

  public boolean compresses;

  /** Of the files in a jar that is not compressed, in bytes. */
  public int alignment;

  public List<Source> smali = new ArrayList<>();

  public int firstHook;
  public long seed;
}
