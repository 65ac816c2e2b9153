package deoptcheck.builder;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.Job;
import deoptcheck.builder.common.JsonObject;
import deoptcheck.builder.compile.SourceCompiler;
import deoptcheck.builder.dex.DexJar;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Builds the cases that arrive on stdin, and answers each with one line of JSON. */
public final class Main {
  private Main() {}

  /** Takes the runtime jar, which cases are compiled against. */
  public static void main(String[] args) throws IOException {
    PrintStream answers = System.out;
    System.setOut(System.err);
    InputStream jobs = new BufferedInputStream(System.in);
    SourceCompiler compiler = new SourceCompiler(args[0]);
    for (Job job = Job.read(jobs); job != null; job = Job.read(jobs)) {
      String answer;
      try {
        answer = build(job, compiler).toString();
      } catch (BadCase | IOException e) {
        answer = new JsonObject().put("error", e.getMessage()).toString();
      } catch (RuntimeException | StackOverflowError e) {
        answer = new JsonObject().put("error", job.origin + ": cannot be built: " + e).toString();
      }
      answers.write((answer + "\n").getBytes(StandardCharsets.US_ASCII));
      answers.flush();
    }
  }

  private static JsonObject build(Job job, SourceCompiler compiler) throws BadCase, IOException {
    if (job.runtime) {
      DexJar.writeRuntime(job);
      return PlainJar.manifest();
    }
    return job.plain ? PlainJar.write(job, compiler) : new CaseJar(job, compiler).write();
  }
}
