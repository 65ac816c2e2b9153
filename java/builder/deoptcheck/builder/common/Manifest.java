package deoptcheck.builder.common;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What the builder found in a case. harness/model/manifest.h says what each field means. */
public final class Manifest {
  /** A method at which the harness can enter the case. */
  public static final class Entry {
    public String name;
    public String descriptor;
    public String callerDescriptor;
    public boolean isStatic;
    public boolean callsHere;
    public boolean startsTracing;
    public boolean readsMode;
    public boolean hasLoop;
    public boolean togglesAfterLoop;
    public boolean readsExceptions;
  }

  /** A local variable that has a name. */
  public static final class Variable {
    public String name;
    public int slot;
    public int from;
    public int to;
  }

  /** One of the case's methods, with its sites. */
  public static final class MethodInfo {
    public String className;
    public String name;
    public String descriptor;
    public String sourceFile;
    public boolean inLibrary;
    public int codeBytes;
    public int firstSite;
    public List<Integer> bcis;
    public List<Integer> sweepBcis;
    public List<Integer> lines;
    public Collection<Integer> loopHeads;
    public List<Integer> unhooked = new ArrayList<>();
    public List<Integer> opcodes;
    public Collection<Integer> targets;
    public boolean isStatic;
    public int freedom;
    public Collection<Long> constants = new ArrayList<>();
    public List<String> frames = new ArrayList<>();
    public List<Variable> variables = new ArrayList<>();
    public boolean spoilsArguments;
  }

  /** What one of ART's tests needs besides a VM. */
  public static final class ArtTestNeeds {
    public boolean loadsLibrary;
    public boolean usesRuntime;
    public boolean asksAboutFrames;
    public String missingNative = "";
  }

  public String entryClass = "";
  public String mainHolder = "";
  public String moduleName = "";
  public int release;
  public int siteCount;
  public boolean usesRuntime;
  public boolean watchesObjectDeath;
  public boolean usesThreads;
  public boolean usesHashes;
  public List<String> createdThrowables = new ArrayList<>();
  public List<Entry> entries = new ArrayList<>();
  public List<MethodInfo> methods = new ArrayList<>();
  public ArtTestNeeds artTest;
}
