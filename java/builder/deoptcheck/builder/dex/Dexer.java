package deoptcheck.builder.dex;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.CapturedStderr;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.common.StoredJar;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns class files into dex, with the tool that a job names. */
public final class Dexer {
  private static final String MIN_API = Integer.toString(Job.ANDROID_API);

  /** dx runs in this process, where it is warm after a few cases. */
  private static final Map<String, ClassLoader> DX_BY_JAR = new HashMap<>();

  private final Job job;
  private final Path input;
  private final Path output;
  private final Path log;

  public Dexer(Job job) throws IOException {
    this.job = job;
    Path work = Files.createDirectories(new File(job.output + ".work").toPath());
    input = work.resolve("input.jar");
    output = work.resolve("classes.dex");
    log = work.resolve("log");
  }

  /** The classes are by internal name. */
  public byte[] dex(Map<String, byte[]> classes) throws BadCase, IOException {
    Map<String, byte[]> files = new TreeMap<>();
    classes.forEach((name, bytes) -> files.put(name + ".class", bytes));
    StoredJar.write(input.toString(), files);
    Files.deleteIfExists(output);
    String messages =
        job.dexer.endsWith(".jar")
            ? runDx("--min-sdk-version=" + MIN_API, "--output=" + output, input.toString())
            : run(
                Arrays.asList(
                    job.dexer,
                    "--min-api",
                    MIN_API,
                    "--output",
                    output.getParent().toString(),
                    input.toString()));
    if (!Files.exists(output)) {
      String shown = messages.substring(0, Math.min(messages.length(), 2000)).trim();
      throw new BadCase(job.origin + ": " + new File(job.dexer).getName() + " failed: " + shown);
    }
    return Files.readAllBytes(output);
  }

  private String run(List<String> command) throws IOException {
    Process tool =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    tool.getOutputStream().close();
    try {
      if (tool.waitFor() != 0) {
        Files.deleteIfExists(output);
      }
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
    return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
  }

  private String runDx(String... words) throws IOException {
    if (!DX_BY_JAR.containsKey(job.dexer)) {
      DX_BY_JAR.put(job.dexer, new URLClassLoader(new URL[] {new File(job.dexer).toURI().toURL()}));
    }
    try (CapturedStderr messages = new CapturedStderr()) {
      callDx(words);
      return messages.text();
    }
  }

  private void callDx(String... words) throws IOException {
    try {
      // dx's main would end this process at the first error.
      Class<?> main = DX_BY_JAR.get(job.dexer).loadClass("com.android.dx.command.dexer.Main");
      Class<?> type = main.getClassLoader().loadClass(main.getName() + "$Arguments");
      Object arguments = type.getConstructor().newInstance();
      Method parse = type.getDeclaredMethod("parse", String[].class);
      parse.setAccessible(true);
      parse.invoke(arguments, (Object) words);
      if (!main.getMethod("run", type).invoke(null, arguments).equals(0)) {
        Files.deleteIfExists(output);
      }
    } catch (InvocationTargetException e) {
      System.err.println(e.getCause());
      Files.deleteIfExists(output);
    } catch (ReflectiveOperationException e) {
      System.err.println("not the jar of dx 1.16: " + e);
    }
  }
}
