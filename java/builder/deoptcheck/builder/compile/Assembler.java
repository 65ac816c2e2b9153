package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import jasmin.ClassFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Assembles Jasmin sources, for bytecode that javac cannot write. */
final class Assembler {
  private Assembler() {}

  static void assemble(String path, byte[] source, Map<String, byte[]> classes) throws BadCase {
    String text = SourceText.decode(source).replace("\r\n", "\n") + "\n";
    PrintStream stderr = System.err;
    // Jasmin has no other way to tell of errors.
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    System.setErr(new PrintStream(errors, true));
    try {
      ClassFile assembled = new ClassFile();
      assembled.readJasmin(
          new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)),
          new File(path).getName(),
          true);
      if (assembled.errorCount() == 0) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        assembled.write(bytes);
        classes.put(assembled.getClassName().replace('.', '/'), bytes.toByteArray());
        return;
      }
    } catch (Exception e) {
      System.err.println(e.getMessage());
    } finally {
      System.setErr(stderr);
    }
    throw new BadCase(path + ": " + errors.toString().trim());
  }
}
