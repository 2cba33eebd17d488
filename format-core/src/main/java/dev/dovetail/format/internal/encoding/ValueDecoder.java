package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.Limits;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;

/** Decodes the values of a page that uses no dictionary. For one thread. */
public final class ValueDecoder {
  private static final byte[] NOTHING = new byte[0];

  private final Values lengths = new Values();
  private final Values prefixes = new Values();
  private int[] bits = new int[0];

  /** Old parquet-mr lets a DELTA_BYTE_ARRAY page borrow a prefix from the page before it. */
  private byte[] lastValue = NOTHING;

  public void startChunk() {
    lastValue = NOTHING;
  }

  /** Decodes into {@code out}, which must be empty. The encoding must apply to the type. */
  public void decode(Encoding encoding, PhysicalType type, Bytes in, int count, Values out)
      throws InvalidParquetException {
    if (count == 0) {
      return;
    }
    ByteCursor cursor = new ByteCursor(in);
    switch (encoding) {
      case PLAIN -> {
        if (type == PhysicalType.BOOLEAN) {
          int groups = (count + 7) >>> 3;
          int start = cursor.take(groups);
          bits = IntArrays.grow(bits, count);
          BitPacking.unpack(in.array(), start, 1, groups, bits, 0);
          addBooleans(count, out);
        } else {
          out.addPlain(in, count);
        }
      }
      case RLE -> {
        cursor.take(4);
        bits = IntArrays.grow(bits, count);
        Hybrid.decode(cursor.rest(), 1, count, bits);
        addBooleans(count, out);
      }
      case DELTA_BINARY_PACKED -> Delta.decode(cursor, count, out);
      case DELTA_LENGTH_BYTE_ARRAY -> decodeLengthsFirst(cursor, count, out);
      case DELTA_BYTE_ARRAY -> decodePrefixed(cursor, count, out);
      case BYTE_STREAM_SPLIT -> decodeSplit(in, count, out);
      default -> throw new IllegalArgumentException(encoding.name());
    }
  }

  private void addBooleans(int count, Values out) {
    byte[] into = out.extend(count);
    for (int i = 0; i < count; i++) {
      into[i] = (byte) (bits[i] & 1);
    }
  }

  private void decodeLengthsFirst(ByteCursor in, int count, Values out)
      throws InvalidParquetException {
    Delta.decode(in, count, lengths.reset(4));
    for (int i = 0; i < count; i++) {
      int length = LittleEndian.getInt(lengths.array(), i * 4);
      out.add(in.array, in.take(length), length);
    }
  }

  private void decodePrefixed(ByteCursor in, int count, Values out) throws InvalidParquetException {
    Delta.decode(in, count, prefixes.reset(4));
    Delta.decode(in, count, lengths.reset(4));
    checkPrefixes(count, in.remaining(), out.width());
    int previous = 0;
    for (int i = 0; i < count; i++) {
      int prefix = LittleEndian.getInt(prefixes.array(), i * 4);
      int suffix = LittleEndian.getInt(lengths.array(), i * 4);
      int at = out.extendByOne(prefix + suffix);
      System.arraycopy(i == 0 ? lastValue : out.array(), previous, out.array(), at, prefix);
      System.arraycopy(in.array, in.take(suffix), out.array(), at + prefix, suffix);
      previous = at;
    }
    lastValue = out.copyOf(count - 1);
  }

  private void checkPrefixes(int count, int suffixBytes, int width) throws InvalidParquetException {
    int length = lastValue.length;
    int left = suffixBytes;
    long total = 0;
    for (int i = 0; i < count; i++) {
      int prefix = LittleEndian.getInt(prefixes.array(), i * 4);
      int suffix = LittleEndian.getInt(lengths.array(), i * 4);
      if (prefix < 0
          || prefix > length
          || suffix < 0
          || suffix > left
          || (width > 0 && prefix + suffix != width)) {
        throw new InvalidParquetException("a page has a damaged prefix or suffix length");
      }
      length = prefix + suffix;
      left -= suffix;
      total += 4L + length;
    }
    if (total > Limits.PAGE_BYTES) {
      throw new InvalidParquetException(
          "a page's values exceed the limit of " + Limits.PAGE_BYTES + " bytes");
    }
  }

  private static void decodeSplit(Bytes in, int count, Values out) throws InvalidParquetException {
    int width = out.width();
    if (in.length() != (long) count * width) {
      throw new InvalidParquetException("a page's byte streams do not match its number of values");
    }
    byte[] from = in.array();
    byte[] into = out.extend(count);
    for (int stream = 0; stream < width; stream++) {
      int start = in.offset() + stream * count;
      for (int i = 0; i < count; i++) {
        into[i * width + stream] = from[start + i];
      }
    }
  }
}
