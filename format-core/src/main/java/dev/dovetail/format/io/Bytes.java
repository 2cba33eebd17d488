package dev.dovetail.format.io;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32;

/** A view of part of an array. Whoever hands one out says how long it stays valid. */
public record Bytes(byte[] array, int offset, int length) {
  public static Bytes of(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  public int end() {
    return offset + length;
  }

  public Bytes slice(int from, int count) {
    Objects.checkFromIndexSize(from, count, length);
    return new Bytes(array, offset + from, count);
  }

  public Bytes skip(int count) {
    return slice(count, length - count);
  }

  public byte[] copy() {
    return Arrays.copyOfRange(array, offset, end());
  }

  public InputStream stream() {
    return new ByteArrayInputStream(array, offset, length);
  }

  public int crc32() {
    CRC32 crc = new CRC32();
    crc.update(array, offset, length);
    return (int) crc.getValue();
  }
}
