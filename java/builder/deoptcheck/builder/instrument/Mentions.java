package deoptcheck.builder.instrument;

import deoptcheck.builder.common.ClassFiles;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;

/** What the constant pools of some classes name. */
final class Mentions {
  private static final int UTF8 = 1;
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;

  private final Set<String> texts = new HashSet<>();
  private final Set<String> classes = new HashSet<>();
  private final Set<String> methods = new HashSet<>();

  Mentions(Collection<byte[]> classFiles) {
    classFiles.forEach(this::add);
  }

  /** Whether a string, a name or a descriptor has a part that matches. */
  boolean hasText(Pattern part) {
    return texts.stream().anyMatch(part.asPredicate());
  }

  /** By internal name. */
  boolean hasClass(Pattern name) {
    return classes.stream().anyMatch(text -> name.matcher(text).matches());
  }

  /** As in java/lang/System.exit. */
  boolean hasMethod(Pattern name) {
    return methods.stream().anyMatch(text -> name.matcher(text).matches());
  }

  private void add(byte[] bytes) {
    ClassReader file = ClassFiles.reader(bytes);
    char[] buffer = new char[file.getMaxStringLength()];
    for (int i = 1; i < file.getItemCount(); i++) {
      int at = file.getItem(i);
      // The second slot of a long or a double has no place in the file.
      int tag = at == 0 ? 0 : file.readByte(at - 1);
      if (tag == UTF8) {
        texts.add(new String(bytes, at + 2, file.readUnsignedShort(at), StandardCharsets.UTF_8));
      } else if (tag == CLASS) {
        classes.add(file.readUTF8(at, buffer));
      } else if (tag == METHOD || tag == INTERFACE_METHOD) {
        int nameAndType = file.getItem(file.readUnsignedShort(at + 2));
        methods.add(file.readClass(at, buffer) + "." + file.readUTF8(nameAndType, buffer));
      }
    }
  }
}
