package deoptcheck.builder.compile;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Reads source files as editors save them. */
public final class SourceText {
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private SourceText() {}

  /** UTF-16 if the file starts with its mark, else UTF-8 if it is that, else Latin-1. */
  public static String decode(byte[] content) {
    if (content.length >= 2 && (content[0] & 0xFE) == 0xFE && (content[0] ^ content[1]) == 1) {
      return new String(content, StandardCharsets.UTF_16);
    }
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
      return !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text;
    } catch (CharacterCodingException notUtf8) {
      return new String(content, StandardCharsets.ISO_8859_1);
    }
  }
}
