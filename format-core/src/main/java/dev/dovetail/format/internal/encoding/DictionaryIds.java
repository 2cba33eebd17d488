package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.values.IntArrays;

/**
 * The values of a dictionary-encoded page: a byte with the ids' width, then the ids as hybrid runs.
 */
public final class DictionaryIds {
  private DictionaryIds() {}

  public static void decode(Bytes in, int count, int dictionarySize, int[] out)
      throws InvalidParquetException {
    // A page of nulls may have no value bytes at all.
    if (count > 0) {
      ByteCursor cursor = new ByteCursor(in);
      int width = cursor.readByte();
      Hybrid.decode(cursor.rest(), width, count, out);
      if (!IntArrays.allBelow(out, count, dictionarySize)) {
        throw Hybrid.unknownId();
      }
    }
  }

  public static void encode(int[] ids, int count, int dictionarySize, ByteBuilder out) {
    Hybrid.encode(ids, count, addWidth(dictionarySize, out), out);
  }

  /** Encodes {@code map[id]} for each id. Every mapped id must be below {@code idLimit}. */
  public static void remap(Bytes in, int count, int[] map, int idLimit, ByteBuilder out)
      throws InvalidParquetException {
    int newWidth = addWidth(idLimit, out);
    if (count > 0) {
      ByteCursor cursor = new ByteCursor(in);
      int width = cursor.readByte();
      Hybrid.remap(cursor.rest(), width, count, map, newWidth, out);
    }
  }

  private static int addWidth(int idLimit, ByteBuilder out) {
    int width = BitPacking.widthOf(Math.max(1, idLimit - 1));
    out.addByte(width);
    return width;
  }
}
