package deoptcheck.builder.common;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One case to build. */
public final class Job {
  public String origin;
  public String output;
  public int release;

  /** That of the VM, which chooses from multi-release jars. The compiler's may be lower. */
  public int vmRelease;

  public boolean program;
  public String entryClass = "";

  /** The name comes from a file name, so the class may be in a package or be called otherwise. */
  public boolean entryIsHint;

  /** For ART: the program d8, or the jar of dx. */
  public String dexer = "";

  public String smaliProgram = "";
  public final Map<String, byte[]> smali = new LinkedHashMap<>();

  /** The job is no case, but the harness's own classes, to be dexed. */
  public boolean runtime;

  /** The classes are for a launcher, and get no instrumented variants. */
  public boolean plain;

  public boolean artTest;

  /** This many of the first layers are only there for the others to be compiled against. */
  public int layersLeftOut;

  public final List<String> entryMethods = new ArrayList<>();
  public final List<String> classPath = new ArrayList<>();
  public final List<String> compileOnly = new ArrayList<>();

  /** By path. Later layers are compiled against earlier ones, and replace their classes. */
  public final List<Map<String, byte[]>> sourceLayers = new ArrayList<>();

  /** Reads fields of the form "KEY LENGTH\nVALUE" up to the key "end". Null at the end of input. */
  public static Job read(InputStream in) throws IOException {
    Job job = new Job();
    String sourcePath = null;
    for (String header = readLine(in); header != null; header = readLine(in)) {
      String[] words = header.split(" ");
      byte[] value = readBytes(in, Integer.parseInt(words[1]));
      String text = new String(value, StandardCharsets.UTF_8);
      switch (words[0]) {
        case "origin":
          job.origin = text;
          break;
        case "output":
          job.output = text;
          break;
        case "release":
          job.release = Integer.parseInt(text);
          break;
        case "vmRelease":
          job.vmRelease = Integer.parseInt(text);
          break;
        case "main":
          job.program = true;
          job.entryClass = text;
          break;
        case "hint":
          job.entryIsHint = true;
          break;
        case "class":
          job.entryClass = text;
          break;
        case "method":
          job.entryMethods.add(text);
          break;
        case "classPath":
          job.classPath.add(text);
          break;
        case "layer":
          job.sourceLayers.add(new LinkedHashMap<>());
          break;
        case "path":
          sourcePath = text;
          break;
        case "content":
          job.sourceLayers.get(job.sourceLayers.size() - 1).put(sourcePath, value);
          break;
        case "dexer":
          job.dexer = text;
          break;
        case "smaliProgram":
          job.smaliProgram = text;
          break;
        case "smali":
          job.smali.put(sourcePath, value);
          break;
        case "runtime":
          job.runtime = true;
          break;
        case "plain":
          job.plain = true;
          break;
        case "artTest":
          job.artTest = true;
          break;
        case "leaveOut":
          job.layersLeftOut = job.sourceLayers.size();
          break;
        case "compileOnly":
          job.compileOnly.add(text);
          break;
        case "end":
          return job;
        default:
          throw new IOException("unknown field " + words[0]);
      }
    }
    return null;
  }

  private static String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        return null;
      }
      line.write(next);
    }
    return line.toString("UTF-8");
  }

  private static byte[] readBytes(InputStream in, int count) throws IOException {
    byte[] bytes = new byte[count];
    new DataInputStream(in).readFully(bytes);
    return bytes;
  }
}
