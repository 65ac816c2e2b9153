package deoptcheck.builder.dex;

import deoptcheck.builder.common.CapturedStderr;
import deoptcheck.builder.common.Job;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** d8 or dx. Where its jar can be loaded it runs in this process, and is warm after a few cases. */
final class DexTool {
  private static final String D8 = "com.android.tools.r8.D8";
  private static final String DX = "com.android.dx.command.dexer.Main";

  /** Where the SDK and a build of Android keep the jar, from the program's folder. */
  private static final String[] JARS_OF_D8 = {"lib/d8.jar", "../framework/d8.jar"};

  private static final Map<String, DexTool> KNOWN = new HashMap<>();

  private final String program;

  /** Null if the tool is run as a program. */
  private Class<?> main;

  private DexTool(String program) throws IOException {
    this.program = program;
    if (program.endsWith(".jar")) {
      load(new File(program));
      return;
    }
    for (String jar : JARS_OF_D8) {
      load(new File(new File(program).getCanonicalFile().getParentFile(), jar));
    }
  }

  static DexTool at(String program) throws IOException {
    if (!KNOWN.containsKey(program)) {
      KNOWN.put(program, new DexTool(program));
    }
    return KNOWN.get(program);
  }

  boolean isDx() {
    return main != null && main.getName().equals(DX);
  }

  /** Gives null if all went well, and otherwise the tool's messages. */
  String run(Job job, Path input, Path folder) throws IOException {
    List<String> words = new ArrayList<>(job.dexerOptions);
    String level = Integer.toString(job.apiLevel);
    if (isDx()) {
      words.addAll(
          Arrays.asList("--multi-dex", "--min-sdk-version=" + level, "--output=" + folder));
    } else {
      words.addAll(Arrays.asList("--min-api", level, "--output", folder.toString()));
      if (!job.desugars) {
        words.add("--no-desugaring");
      }
    }
    words.add(input.toString());
    if (main == null) {
      return program.endsWith(".jar")
          ? "this JDK finds neither d8 nor dx in it: a newer one, given as --compile-with, may"
          : runProgram(words, folder.resolve("log"));
    }
    String[] arguments = words.toArray(new String[0]);
    try (CapturedStderr messages = new CapturedStderr()) {
      try {
        return (isDx() ? callDx(arguments) : callD8(arguments)) ? null : messages.text();
      } catch (InvocationTargetException e) {
        return messages.text() + "\n" + e.getCause();
      } catch (ReflectiveOperationException e) {
        return "it is a version that cannot be called: " + e;
      }
    }
  }

  private void load(File jar) throws IOException {
    if (main != null || !jar.isFile()) {
      return;
    }
    // Without this program's libraries, of which the tools bring their own versions.
    ClassLoader loader =
        new URLClassLoader(
            new URL[] {jar.toURI().toURL()}, ClassLoader.getSystemClassLoader().getParent());
    try {
      boolean isD8 = loader.getResource(D8.replace('.', '/') + ".class") != null;
      main = loader.loadClass(isD8 ? D8 : DX);
    } catch (ClassNotFoundException | UnsupportedClassVersionError unusable) {
      main = null;
    }
  }

  private String runProgram(List<String> words, Path log) throws IOException {
    words.add(0, program);
    Process tool =
        new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    tool.getOutputStream().close();
    try {
      boolean wentWell = tool.waitFor() == 0;
      return wentWell ? null : new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }

  /** Each tool's main would end this process at the first error. */
  private boolean callDx(String[] words) throws ReflectiveOperationException {
    Class<?> type = main.getClassLoader().loadClass(DX + "$Arguments");
    Object arguments = type.getConstructor().newInstance();
    Method parse = type.getDeclaredMethod("parse", String[].class);
    parse.setAccessible(true);
    parse.invoke(arguments, (Object) words);
    return main.getMethod("run", type).invoke(null, arguments).equals(0);
  }

  private boolean callD8(String[] words) throws ReflectiveOperationException {
    Class<?> command = main.getClassLoader().loadClass(D8 + "Command");
    Class<?> origin = main.getClassLoader().loadClass("com.android.tools.r8.origin.Origin");
    Object root = origin.getMethod("root").invoke(null);
    Object builder = command.getMethod("parse", String[].class, origin).invoke(null, words, root);
    Object built = builder.getClass().getMethod("build").invoke(builder);
    main.getMethod("run", command).invoke(null, built);
    return true;
  }
}
