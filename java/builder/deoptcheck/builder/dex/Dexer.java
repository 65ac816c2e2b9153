package deoptcheck.builder.dex;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.JarWriter;
import deoptcheck.builder.common.Job;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns class files into dex, with the tool that a job names. */
public final class Dexer {
  private static final int SHOWN_CHARACTERS = 2000;

  private final Job job;

  public Dexer(Job job) {
    this.job = job;
  }

  public boolean isDx() throws IOException {
    return DexTool.at(job.dexer).isDx();
  }

  /** The classes are by internal name. A dex file holds 65,536 methods, so there may be several. */
  public List<byte[]> dex(Map<String, byte[]> classes) throws BadCase, IOException {
    Path work = Files.createDirectories(new File(job.output + ".work").toPath());
    try {
      Map<String, byte[]> files = new TreeMap<>();
      classes.forEach((name, bytes) -> files.put(name + ".class", bytes));
      Path input = work.resolve("input.jar");
      JarWriter.store(input.toString(), files);
      String failure = DexTool.at(job.dexer).run(job, input, work);
      List<byte[]> made = new ArrayList<>();
      while (failure == null && Files.exists(work.resolve(DexFiles.name(made.size())))) {
        made.add(Files.readAllBytes(work.resolve(DexFiles.name(made.size()))));
      }
      if (made.isEmpty()) {
        throw failed(failure == null ? "it wrote no dex file" : failure);
      }
      return made;
    } finally {
      for (File file : work.toFile().listFiles()) {
        Files.delete(file.toPath());
      }
      Files.delete(work);
    }
  }

  private BadCase failed(String messages) {
    String shown = messages.substring(0, Math.min(messages.length(), SHOWN_CHARACTERS)).trim();
    return new BadCase(job.origin + ": " + new File(job.dexer).getName() + " failed: " + shown);
  }
}
