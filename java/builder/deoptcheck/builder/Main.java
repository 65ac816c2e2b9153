package deoptcheck.builder;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.ClassFolder;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.common.Manifest;
import deoptcheck.builder.compile.ClassPathEntry;
import deoptcheck.builder.compile.SourceCompiler;
import deoptcheck.builder.compile.Sources;
import deoptcheck.builder.dex.DexJar;
import deoptcheck.builder.instrument.StressVariant;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.stream.Collectors;

/**
 * Takes jobs from the socket that is its stdin, and answers there, since the VM and the tools may
 * print to stdout. Each job and each answer is one line of JSON.
 */
public final class Main {
  private Main() {}

  /** The answer to a job that cannot be done. */
  private static final class Failure {
    final String error;
    final String[] missing;

    Failure(String error, String... missing) {
      this.error = error;
      this.missing = missing;
    }
  }

  /** Takes the runtime jar, which cases are compiled against. */
  public static void main(String[] args) throws IOException {
    BufferedReader jobs =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    Writer answers =
        new BufferedWriter(
            new OutputStreamWriter(
                new FileOutputStream(FileDescriptor.in), StandardCharsets.UTF_8));
    Gson json = new GsonBuilder().disableHtmlEscaping().create();
    SourceCompiler compiler = new SourceCompiler(args[0]);
    for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
      json.toJson(answer(json.fromJson(line, Job.class), compiler), answers);
      answers.write('\n');
      answers.flush();
    }
  }

  private static Object answer(Job job, SourceCompiler compiler) {
    try {
      return build(job, compiler);
    } catch (BadCase e) {
      return new Failure(e.getMessage(), e.missing);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      return new Failure(job.origin + ": cannot be built: " + e);
    }
  }

  private static Object build(Job job, SourceCompiler compiler) throws BadCase, IOException {
    switch (job.kind) {
      case CASE:
        return new CaseJar(job, compiler).write();
      case CLASSES:
        ClassFolder.write(job.output, new Sources(job, compiler).written);
        return new Manifest();
      case PLAIN:
        return new PlainJar(job).write(compiler.runtimeJar.getPath());
      case RUNTIME:
        DexJar.writeRuntime(job);
        return new Manifest();
      case NAMED_PATHS:
        return ClassPathEntry.expand(job.classPath).stream()
            .filter(entry -> !entry.isGiven)
            .map(entry -> entry.file.getPath())
            .collect(Collectors.toList());
      case HOOKED:
        StressVariant hooked =
            new StressVariant(Files.readAllBytes(Paths.get(job.origin)), job.firstHook, job.seed);
        Files.deleteIfExists(Paths.get(job.output));
        Files.write(Paths.get(job.output), hooked.bytes);
        return hooked;
      case JAVAC:
        compiler.compileFiles(job);
        return new Manifest();
      default:
        throw new IllegalArgumentException(job.kind.name());
    }
  }
}
