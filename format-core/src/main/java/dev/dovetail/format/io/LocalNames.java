package dev.dovetail.format.io;

import java.io.File;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Turns local paths into text and back, byte for byte in any locale. Bytes are read as UTF-8, and
 * one that is not becomes a lone surrogate, as in Python. A URI is the one form in which the JDK
 * gives and takes a path's bytes.
 */
final class LocalNames {
  private static final boolean NAMES_ARE_BYTES = File.separatorChar == '/';
  private static final int ESCAPE = 0xDC00;

  private LocalNames() {}

  /** The text of a relative path, with slashes. */
  static String text(Path relative) {
    String text = relative.toString();
    if (!NAMES_ARE_BYTES) {
      return text.replace(File.separatorChar, '/');
    }
    if (isAscii(text)) {
      return text;
    }
    String escaped = Path.of("/").resolve(relative).toUri().getRawPath();
    return decode(
        unescape(escaped.substring(1, escaped.length() - (escaped.endsWith("/") ? 1 : 0))));
  }

  static Path path(String root, String names) {
    if (!NAMES_ARE_BYTES || isAscii(names)) {
      return Path.of(root + names);
    }
    Path absolute = Path.of(URI.create("file:///" + escape(names)));
    return root.isEmpty() ? absolute.subpath(0, absolute.getNameCount()) : absolute;
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  private static ByteBuffer unescape(String escaped) {
    ByteBuffer bytes = ByteBuffer.allocate(escaped.length());
    for (int i = 0; i < escaped.length(); i += escaped.charAt(i) == '%' ? 3 : 1) {
      char next = escaped.charAt(i);
      bytes.put((byte) (next == '%' ? HexFormat.fromHexDigits(escaped, i + 1, i + 3) : next));
    }
    return bytes.flip();
  }

  private static String decode(ByteBuffer bytes) {
    CharBuffer text = CharBuffer.allocate(bytes.remaining());
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    while (decoder.decode(bytes, text, true).isError()) {
      text.put((char) (ESCAPE + Byte.toUnsignedInt(bytes.get())));
    }
    return text.flip().toString();
  }

  private static String escape(String names) {
    HexFormat hex = HexFormat.of().withPrefix("%");
    StringBuilder escaped = new StringBuilder();
    for (int point : names.codePoints().toArray()) {
      if (point == '/') {
        escaped.append('/');
      } else if (point >= ESCAPE + 0x80 && point <= ESCAPE + 0xFF) {
        escaped.append(hex.formatHex(new byte[] {(byte) point}));
      } else {
        escaped.append(hex.formatHex(Character.toString(point).getBytes(StandardCharsets.UTF_8)));
      }
    }
    return escaped.toString();
  }
}
