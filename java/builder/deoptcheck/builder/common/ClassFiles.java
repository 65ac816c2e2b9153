package deoptcheck.builder.common;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Reads and rewrites class files with ASM. ASM refuses versions newer than itself, though the
 * format has not changed between Java 17 and 25, so it is shown a lower version number.
 */
public final class ClassFiles {
  private static final int MAGIC = 0xCAFEBABE;
  private static final int VERSION_OFFSET = 6;
  private static final int VERSION_OF_RELEASE_ZERO = 44;
  private static final int SHOWN_RELEASE = 17;
  private static final int NEWEST_RELEASE = 25;

  private ClassFiles() {}

  public static int releaseOf(byte[] bytes) {
    return ByteBuffer.wrap(bytes).getChar(VERSION_OFFSET) - VERSION_OF_RELEASE_ZERO;
  }

  /** Also checks that the bytes are a class file that can be read. */
  public static String nameOf(String origin, byte[] bytes) throws BadCase {
    if (bytes.length < VERSION_OFFSET + 2 || ByteBuffer.wrap(bytes).getInt() != MAGIC) {
      throw new BadCase(origin + ": not a class file");
    }
    try {
      return parse(bytes).name;
    } catch (RuntimeException e) {
      throw new BadCase(
          releaseOf(bytes) > NEWEST_RELEASE
              ? origin + ": cannot read this class file of Java " + releaseOf(bytes)
              : origin + ": damaged class file");
    }
  }

  public static ClassReader reader(byte[] bytes) {
    return new ClassReader(
        releaseOf(bytes) > SHOWN_RELEASE ? withRelease(bytes.clone(), SHOWN_RELEASE) : bytes);
  }

  public static ClassNode parse(byte[] bytes) {
    ClassNode node = new ClassNode();
    reader(bytes).accept(node, 0);
    return node;
  }

  /** The constant pool keeps its order, and methods that pass straight through keep their bytes. */
  public static byte[] rewrite(byte[] bytes, BiConsumer<ClassReader, ClassWriter> change) {
    ClassReader reader = reader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    change.accept(reader, writer);
    return withRelease(writer.toByteArray(), releaseOf(bytes));
  }

  /** As javac writes it without -g. */
  public static byte[] withoutVariableNames(byte[] bytes) {
    ClassNode type = parse(bytes);
    boolean hasNames = false;
    for (MethodNode method : type.methods) {
      hasNames |= method.localVariables != null && !method.localVariables.isEmpty();
      method.localVariables = null;
    }
    return hasNames ? rewrite(bytes, (in, out) -> type.accept(out)) : bytes;
  }

  private static byte[] withRelease(byte[] bytes, int release) {
    ByteBuffer.wrap(bytes).putChar(VERSION_OFFSET, (char) (release + VERSION_OF_RELEASE_ZERO));
    return bytes;
  }
}
