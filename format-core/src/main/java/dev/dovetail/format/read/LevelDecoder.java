package dev.dovetail.format.read;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.internal.encoding.BitPacking;
import dev.dovetail.format.internal.encoding.Hybrid;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.IntArrays;

/** Finds and decodes a data page's repetition and definition levels. */
final class LevelDecoder {
  private LevelDecoder() {}

  static PageContent split(Bytes body, PageHeader header, Column column)
      throws InvalidParquetException {
    if (header.levels() instanceof PageHeader.V2 v2) {
      return new PageContent(
          body,
          body.slice(0, v2.repetitionBytes()),
          body.slice(v2.repetitionBytes(), v2.definitionBytes()),
          body.skip(v2.levelBytes()));
    }
    Bytes repetition =
        findV1(body, repetitionEncoding(header), column.maxRepetitionLevel(), header.valueCount());
    Bytes definition =
        findV1(
            body.skip(repetition.end() - body.offset()),
            definitionEncoding(header),
            column.maxDefinitionLevel(),
            header.valueCount());
    return new PageContent(
        body, repetition, definition, body.skip(definition.end() - body.offset()));
  }

  private static Bytes findV1(Bytes rest, Encoding encoding, int maxLevel, int count)
      throws InvalidParquetException {
    if (maxLevel == 0) {
      return rest.slice(0, 0);
    }
    int prefix = encoding == Encoding.RLE ? 4 : 0;
    long length =
        switch (encoding) {
          case RLE -> LittleEndian.getInt(rest.array(), rest.offset());
          case BIT_PACKED -> ((long) count * BitPacking.widthOf(maxLevel) + 7) >>> 3;
          default -> -1;
        };
    if (length < 0 || length > rest.length() - prefix) {
      throw new InvalidParquetException("a page's levels have a damaged length or encoding");
    }
    return rest.slice(prefix, (int) length);
  }

  /** Fills a batch's levels and counts. */
  static void decode(PageContent content, PageHeader header, Column column, Batch out)
      throws InvalidParquetException {
    int count = header.valueCount();
    if (column.isRepeated()) {
      decode(
          content.repetitionLevels(),
          repetitionEncoding(header),
          column.maxRepetitionLevel(),
          count,
          out.reserveRepetitionLevels(count));
    }
    int values = count;
    if (!hasNoNulls(content, header, column)) {
      int[] levels = out.reserveDefinitionLevels(count);
      decode(
          content.definitionLevels(),
          definitionEncoding(header),
          column.maxDefinitionLevel(),
          count,
          levels);
      values = IntArrays.count(levels, 0, count, column.maxDefinitionLevel());
    }
    out.setCounts(count, values);
  }

  /** The number of values that are not null, found without decoding where that can be done. */
  static int countValues(PageContent content, PageHeader header, Column column, Batch scratch)
      throws InvalidParquetException {
    if (column.maxDefinitionLevel() == 1 && definitionEncoding(header) == Encoding.RLE) {
      return Hybrid.countOnes(content.definitionLevels(), header.valueCount());
    }
    decode(content, header, column, scratch);
    return scratch.valueCount();
  }

  private static boolean hasNoNulls(PageContent content, PageHeader header, Column column)
      throws InvalidParquetException {
    int max = column.maxDefinitionLevel();
    return max == 0
        || (definitionEncoding(header) == Encoding.RLE
            && Hybrid.isOneRun(
                content.definitionLevels(), BitPacking.widthOf(max), header.valueCount(), max));
  }

  private static void decode(Bytes in, Encoding encoding, int maxLevel, int count, int[] out)
      throws InvalidParquetException {
    int width = BitPacking.widthOf(maxLevel);
    if (encoding == Encoding.RLE) {
      Hybrid.decode(in, width, count, out);
    } else {
      decodeHighestBitFirst(in, width, count, out);
    }
    if (!IntArrays.allBelow(out, count, maxLevel + 1)) {
      throw new InvalidParquetException("a page has a level above its column's maximum");
    }
  }

  private static void decodeHighestBitFirst(Bytes in, int width, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      long bit = (long) i * width;
      long word =
          Long.reverseBytes(LittleEndian.getLong(in.array(), in.offset() + (int) (bit >>> 3)));
      out[i] = (int) (word << (bit & 7) >>> -width);
    }
  }

  private static Encoding repetitionEncoding(PageHeader header) {
    return header.levels() instanceof PageHeader.V1 v1 ? v1.repetitionEncoding() : Encoding.RLE;
  }

  private static Encoding definitionEncoding(PageHeader header) {
    return header.levels() instanceof PageHeader.V1 v1 ? v1.definitionEncoding() : Encoding.RLE;
  }
}
