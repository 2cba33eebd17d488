package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import java.util.Arrays;

/** Encodes the values of a page that uses no dictionary. For one thread. */
public final class ValueEncoder {
  private final Values lengths = new Values();
  private final Values prefixes = new Values();
  private int[] bits = new int[0];

  /** The encoding must apply to the type. */
  public void encode(Encoding encoding, PhysicalType type, Values values, ByteBuilder out) {
    switch (encoding) {
      case PLAIN -> {
        if (type == PhysicalType.BOOLEAN) {
          int groups = (values.size() + 7) >>> 3;
          BitPacking.pack(booleans(values), 0, 1, groups, out.reserve(groups), out.size());
          out.resize(out.size() + groups);
        } else {
          out.add(values.plain());
        }
      }
      case RLE -> {
        int start = out.beginLengthPrefix();
        Hybrid.encode(booleans(values), values.size(), 1, out);
        out.endLengthPrefix(start);
      }
      case DELTA_BINARY_PACKED -> Delta.encode(values, out);
      case DELTA_LENGTH_BYTE_ARRAY -> encodeArrays(values, false, out);
      case DELTA_BYTE_ARRAY -> encodeArrays(values, true, out);
      case BYTE_STREAM_SPLIT -> encodeSplit(values, out);
      default -> throw new IllegalArgumentException(encoding.name());
    }
  }

  private int[] booleans(Values values) {
    bits = IntArrays.grow(bits, values.size());
    byte[] array = values.array();
    for (int i = 0; i < values.size(); i++) {
      bits[i] = array[i];
    }
    Arrays.fill(bits, values.size(), values.size() + 7, 0);
    return bits;
  }

  private void encodeArrays(Values values, boolean sharePrefixes, ByteBuilder out) {
    int count = values.size();
    byte[] prefixLengths = prefixes.reset(4).extend(count);
    byte[] suffixLengths = lengths.reset(4).extend(count);
    for (int i = 0; i < count; i++) {
      int prefix = sharePrefixes && i > 0 ? sharedWithPrevious(values, i) : 0;
      LittleEndian.putInt(prefixLengths, i * 4, prefix);
      LittleEndian.putInt(suffixLengths, i * 4, values.length(i) - prefix);
    }
    if (sharePrefixes) {
      Delta.encode(prefixes, out);
    }
    Delta.encode(lengths, out);
    for (int i = 0; i < count; i++) {
      int prefix = LittleEndian.getInt(prefixLengths, i * 4);
      out.add(values.array(), values.offset(i) + prefix, values.length(i) - prefix);
    }
  }

  private static int sharedWithPrevious(Values values, int index) {
    int length = Math.min(values.length(index - 1), values.length(index));
    int before = values.offset(index - 1);
    int here = values.offset(index);
    int mismatch =
        Arrays.mismatch(
            values.array(), before, before + length, values.array(), here, here + length);
    return mismatch < 0 ? length : mismatch;
  }

  private static void encodeSplit(Values values, ByteBuilder out) {
    int count = values.size();
    int width = values.width();
    byte[] from = values.array();
    byte[] into = out.reserve((long) count * width);
    for (int stream = 0; stream < width; stream++) {
      int start = out.size() + stream * count;
      for (int i = 0; i < count; i++) {
        into[start + i] = from[i * width + stream];
      }
    }
    out.resize(out.size() + count * width);
  }
}
