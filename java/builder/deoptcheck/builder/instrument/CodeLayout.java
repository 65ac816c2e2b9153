package deoptcheck.builder.instrument;

import deoptcheck.builder.common.ClassFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Where a method's instructions lie in its class file, which ASM does not tell. */
public final class CodeLayout {
  private static final int WIDE = 196;

  /** The length of each instruction by opcode, 32 to a line; 0 where it varies. */
  private static final String LENGTHS =
      "11111111111111112323322222111111"
          + "11111111111111111111112222211111"
          + "11111111111111111111111111111111"
          + "11111111111111111111111111111111"
          + "11113111111111111111111113333333"
          + "33333333320011111133333335532311"
          + "3311043355";

  final int fileOffset;
  public final int length;
  public final List<Integer> bcis = new ArrayList<>();

  private CodeLayout(ClassReader file, int fileOffset, int length) {
    this.fileOffset = fileOffset;
    this.length = length;
    for (int bci = 0; bci < length; bci = next(file, bci)) {
      bcis.add(bci);
    }
  }

  /** For each method that has code, by name and descriptor. */
  public static Map<String, CodeLayout> of(byte[] bytes) {
    ClassReader file = ClassFiles.reader(bytes);
    char[] buffer = new char[file.getMaxStringLength()];
    Map<String, CodeLayout> layouts = new HashMap<>();
    int at = file.header + 8 + 2 * file.readUnsignedShort(file.header + 6);
    // Fields come first, in the same form as methods.
    for (int table = 0; table < 2; table++) {
      int members = file.readUnsignedShort(at);
      for (at += 2; members > 0; members--) {
        String key = file.readUTF8(at + 2, buffer) + file.readUTF8(at + 4, buffer);
        int attributes = file.readUnsignedShort(at + 6);
        for (at += 8; attributes > 0; attributes--) {
          if (table == 1 && file.readUTF8(at, buffer).equals("Code")) {
            layouts.put(key, new CodeLayout(file, at + 14, file.readInt(at + 10)));
          }
          at += 6 + file.readInt(at + 2);
        }
      }
    }
    return layouts;
  }

  private int next(ClassReader file, int bci) {
    int opcode = file.readByte(fileOffset + bci);
    int aligned = (bci + 4) & ~3;
    int operands = fileOffset + aligned;
    switch (opcode) {
      case WIDE:
        return bci + (file.readByte(fileOffset + bci + 1) == Opcodes.IINC ? 6 : 4);
      case Opcodes.TABLESWITCH:
        return aligned + 16 + 4 * (file.readInt(operands + 8) - file.readInt(operands + 4));
      case Opcodes.LOOKUPSWITCH:
        return aligned + 8 + 8 * file.readInt(operands + 4);
      default:
        return bci + LENGTHS.charAt(opcode) - '0';
    }
  }
}
