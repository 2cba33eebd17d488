package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/**
 * UTF-8 that gives back whatever bytes it was read from. Writers put pickles and other binary data
 * in footer values; each byte that is not UTF-8 becomes a lone low surrogate.
 */
final class LosslessText {
  private static final char FIRST_ESCAPE = 0xDC00;
  private static final char REPLACEMENT = 0xFFFD;

  private LosslessText() {}

  static String decode(ByteBuffer bytes) {
    String text =
        new String(
            bytes.array(),
            bytes.arrayOffset() + bytes.position(),
            bytes.remaining(),
            StandardCharsets.UTF_8);
    if (text.indexOf(REPLACEMENT) < 0) {
      return text;
    }
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    CharBuffer chars = CharBuffer.allocate(bytes.remaining());
    for (CoderResult result; (result = decoder.decode(bytes, chars, true)).isError(); ) {
      for (int i = 0; i < result.length(); i++) {
        chars.put((char) (FIRST_ESCAPE | (bytes.get() & 0xFF)));
      }
    }
    return chars.flip().toString();
  }

  static byte[] encode(String text) {
    ByteBuilder bytes = new ByteBuilder();
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      boolean paired = i > 0 && Character.isHighSurrogate(text.charAt(i - 1));
      if (Character.isLowSurrogate(text.charAt(i)) && !paired) {
        bytes.add(Bytes.of(text.substring(start, i).getBytes(StandardCharsets.UTF_8)));
        bytes.addByte(text.charAt(i));
        start = i + 1;
      }
    }
    bytes.add(Bytes.of(text.substring(start).getBytes(StandardCharsets.UTF_8)));
    return bytes.view().copy();
  }
}
