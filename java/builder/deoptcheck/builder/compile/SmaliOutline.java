package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class file that stands in for a smali class, for javac and for finding out what a case does. It
 * has the members, and of their code only the calls and strings. It is never run.
 */
final class SmaliOutline {
  /** Each is at the place of its bit in a class file's access flags. */
  private static final List<String> FLAGS =
      Arrays.asList(
          "public private protected static final - - varargs native interface abstract".split(" "));

  private static final Pattern TYPE =
      Pattern.compile("\\.(class|super|implements)\\s+([a-z\\s]*)L([^;]+);.*");
  private static final Pattern FIELD = Pattern.compile("\\.field\\s+(.*\\s)?(\\S+):([^\\s=]+).*");
  private static final Pattern METHOD = Pattern.compile("\\.method\\s+(.*\\s)?(\\S+)(\\(\\S+).*");
  private static final Pattern CALL = Pattern.compile("invoke-.*\\sL([^;]+);->([^(]+)([^\\s,]+).*");
  private static final Pattern STRING =
      Pattern.compile("(?:const-string|\\.source)[^\"]*\"(.*)\".*");

  private final ClassNode type = new ClassNode();
  private MethodNode method;

  private SmaliOutline() {}

  /** Adds the class, and gives its name. The assembler reports what is wrong with the source. */
  static String add(String path, byte[] source, Map<String, byte[]> classes) throws BadCase {
    SmaliOutline outline = new SmaliOutline();
    outline.type.version = Opcodes.V1_8;
    for (String line : SourceText.decode(source).split("\n")) {
      outline.read(line.trim().replaceFirst("^([^\"#]*?)\\s*#.*", "$1"));
    }
    if (outline.type.name == null) {
      throw new BadCase(path + ": has no .class line");
    }
    ClassWriter writer = new ClassWriter(0);
    outline.type.accept(writer);
    classes.put(outline.type.name, writer.toByteArray());
    return outline.type.name;
  }

  private void read(String line) {
    Matcher found = TYPE.matcher(line);
    if (found.matches()) {
      if (found.group(1).equals("class")) {
        type.access = access(found.group(2));
        type.name = found.group(3);
      } else if (found.group(1).equals("super")) {
        type.superName = found.group(3);
      } else {
        type.interfaces.add(found.group(3));
      }
    } else if (found.usePattern(FIELD).matches()) {
      type.visitField(access(found.group(1)), found.group(2), found.group(3), null, null);
    } else if (found.usePattern(METHOD).matches()) {
      method = new MethodNode(access(found.group(1)), found.group(2), found.group(3), null, null);
      type.methods.add(method);
    } else if (found.usePattern(STRING).matches()) {
      if (method == null) {
        type.sourceFile = found.group(1);
      } else {
        method.visitLdcInsn(found.group(1));
      }
    } else if (method != null && found.usePattern(CALL).matches()) {
      method.visitMethodInsn(
          Opcodes.INVOKESTATIC, found.group(1), found.group(2), found.group(3), false);
    } else if (method != null && line.equals(".end method")) {
      if ((method.access & (Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT)) == 0) {
        method.visitInsn(Opcodes.RETURN);
      }
      method = null;
    }
  }

  private static int access(String words) {
    int access = 0;
    for (String word : words == null ? new String[0] : words.split("\\s+")) {
      access |= FLAGS.contains(word) ? 1 << FLAGS.indexOf(word) : 0;
    }
    return access;
  }
}
