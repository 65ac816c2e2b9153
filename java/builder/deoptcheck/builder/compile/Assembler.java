package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.CapturedStderr;
import deoptcheck.builder.common.Job;
import jasmin.ClassFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Assembles Jasmin sources, for bytecode that javac cannot write. */
final class Assembler {
  private Assembler() {}

  static void assemble(Job.Source source, Map<String, byte[]> classes) throws BadCase {
    byte[] text = (source.text.replace("\r\n", "\n") + "\n").getBytes(StandardCharsets.UTF_8);
    try (CapturedStderr errors = new CapturedStderr()) {
      try {
        ClassFile assembled = new ClassFile();
        assembled.readJasmin(new ByteArrayInputStream(text), new File(source.path).getName(), true);
        if (assembled.errorCount() == 0) {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          assembled.write(bytes);
          classes.put(assembled.getClassName().replace('.', '/'), bytes.toByteArray());
          return;
        }
      } catch (Exception e) {
        System.err.println(e.getMessage());
      }
      throw new BadCase(source.path + ": " + errors.text());
    }
  }
}
