package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.Values;
import java.util.Arrays;

/** DELTA_BINARY_PACKED, on little-endian integers of 4 or 8 bytes. */
final class Delta {
  private static final int BLOCK = 128;
  private static final int MINIBLOCKS = 4;
  private static final int MINIBLOCK = BLOCK / MINIBLOCKS;

  private Delta() {}

  /**
   * Decodes {@code count} values into empty {@code out}, and passes them. Sums are taken in 64 bits
   * and then cut, which also reads the 33-bit deltas that DuckDB writes for unsigned integers.
   */
  static void decode(ByteCursor in, int count, Values out) throws InvalidParquetException {
    long block = in.readVarint();
    long miniblocks = in.readVarint();
    if (block <= 0
        || block > Integer.MAX_VALUE
        || miniblocks <= 0
        || miniblocks > block
        || block % (8 * miniblocks) != 0
        || in.readVarint() != count) {
      throw new InvalidParquetException("a page has a damaged delta header");
    }
    int miniblock = (int) (block / miniblocks);
    byte[] into = out.extend(count);
    int width = out.width();
    long last = in.readZigZag();
    LittleEndian.putLong(into, 0, last);
    for (int done = 1; done < count; ) {
      long least = in.readZigZag();
      int widths = in.take(miniblocks);
      for (int i = 0; i < miniblocks && done < count; i++) {
        int bits = in.array[widths + i] & 0xFF;
        if (bits > Long.SIZE) {
          throw new InvalidParquetException("a page has deltas of " + bits + " bits");
        }
        int now = Math.min(miniblock, count - done);
        long needed = ((long) now * bits + 7) >>> 3;
        // The last miniblock of a page may lack its padding.
        int start =
            in.take(Math.max(needed, Math.min((long) miniblock / 8 * bits, in.remaining())));
        long mask = bits == 0 ? 0 : -1L >>> -bits;
        long bit = start * 8L;
        for (int end = done + now; done < end; done++, bit += bits) {
          last += least + (readBits(in.array, bit, bits) & mask);
          // The next value overwrites the upper half of a 4-byte one.
          LittleEndian.putLong(into, done * width, last);
        }
      }
    }
  }

  private static long readBits(byte[] in, long bit, int bits) {
    int at = (int) (bit >>> 3);
    int shift = (int) bit & 7;
    long word = LittleEndian.getLong(in, at) >>> shift;
    return bits + shift > Long.SIZE ? word | ((long) in[at + 8] << -shift) : word;
  }

  static void encode(Values values, ByteBuilder out) {
    int count = values.size();
    out.addVarint(BLOCK);
    out.addVarint(MINIBLOCKS);
    out.addVarint(count);
    long last = count == 0 ? 0 : read(values, 0);
    out.addZigZag(last);
    boolean narrow = values.width() == 4;
    long[] deltas = new long[BLOCK];
    int[] small = new int[MINIBLOCK];
    for (int from = 1; from < count; from += BLOCK) {
      int now = Math.min(BLOCK, count - from);
      long least = Long.MAX_VALUE;
      for (int i = 0; i < now; i++) {
        long value = read(values, from + i);
        long delta = narrow ? (int) (value - last) : value - last;
        deltas[i] = delta;
        least = Math.min(least, delta);
        last = value;
      }
      Arrays.fill(deltas, now, BLOCK, least);
      out.addZigZag(least);
      int widths = out.size();
      out.addInt(0);
      for (int i = 0; i * MINIBLOCK < now; i++) {
        int bits = addMiniblock(deltas, i * MINIBLOCK, least, small, out);
        out.array()[widths + i] = (byte) bits;
      }
    }
  }

  private static long read(Values values, int index) {
    return values.width() == 4
        ? LittleEndian.getInt(values.array(), index * 4)
        : LittleEndian.getLong(values.array(), index * 8);
  }

  private static int addMiniblock(
      long[] deltas, int from, long least, int[] small, ByteBuilder out) {
    long anyBits = 0;
    for (int i = 0; i < MINIBLOCK; i++) {
      long excess = deltas[from + i] - least;
      small[i] = (int) excess;
      anyBits |= excess;
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(anyBits);
    byte[] array = out.reserve(MINIBLOCK / 8L * bits);
    int at = out.size();
    if (bits > Integer.SIZE) {
      long pending = 0;
      int used = 0;
      for (int i = 0; i < MINIBLOCK; i++) {
        long excess = deltas[from + i] - least;
        pending |= excess << used;
        if (used + bits >= Long.SIZE) {
          LittleEndian.putLong(array, at, pending);
          at += 8;
          pending = used == 0 ? 0 : excess >>> -used;
        }
        used = (used + bits) & 63;
      }
      LittleEndian.putLong(array, at, pending);
    } else if (bits > 0) {
      BitPacking.pack(small, 0, bits, MINIBLOCK / 8, array, at);
    }
    out.resize(out.size() + MINIBLOCK / 8 * bits);
    return bits;
  }
}
