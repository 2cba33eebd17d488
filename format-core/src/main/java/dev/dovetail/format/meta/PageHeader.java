package dev.dovetail.format.meta;

import org.jspecify.annotations.Nullable;

/**
 * What precedes a page's bytes.
 *
 * @param valueCount levels in a data page, nulls included; entries in a dictionary page
 * @param crc the CRC-32 of the stored bytes
 */
public record PageHeader(
    PageType type,
    Encoding encoding,
    int valueCount,
    int uncompressedSize,
    int storedSize,
    @Nullable Integer crc,
    Levels levels) {

  /** How a page holds its levels. */
  public sealed interface Levels {}

  /** Levels inside the compressed bytes. Dictionary pages, which have none, use {@link #RLE}. */
  public record V1(Encoding repetitionEncoding, Encoding definitionEncoding) implements Levels {
    public static final V1 RLE = new V1(Encoding.RLE, Encoding.RLE);
  }

  /** Levels in front of the values, never compressed. */
  public record V2(
      int nullCount,
      int rowCount,
      int repetitionBytes,
      int definitionBytes,
      boolean valuesCompressed)
      implements Levels {
    public int levelBytes() {
      return repetitionBytes + definitionBytes;
    }

    public V2 withCounts(int nulls, int rows) {
      return new V2(nulls, rows, repetitionBytes, definitionBytes, valuesCompressed);
    }

    public V2 withValuesCompressed(boolean compressed) {
      return new V2(nullCount, rowCount, repetitionBytes, definitionBytes, compressed);
    }
  }

  /** The header of a page that has yet to be compressed, which settles its sizes and CRC. */
  public static PageHeader unframed(
      PageType type, Encoding encoding, int valueCount, Levels levels) {
    return new PageHeader(type, encoding, valueCount, 0, 0, null, levels);
  }

  public PageHeader withEncoding(Encoding newEncoding) {
    return newEncoding == encoding
        ? this
        : new PageHeader(type, newEncoding, valueCount, uncompressedSize, storedSize, crc, levels);
  }

  public PageHeader withLevels(Levels newLevels) {
    return new PageHeader(type, encoding, valueCount, uncompressedSize, storedSize, crc, newLevels);
  }
}
