package dev.dovetail.format.internal.encoding;

import static dev.dovetail.format.io.LittleEndian.getLong;
import static dev.dovetail.format.io.LittleEndian.putLong;

/** Groups of eight values of up to 32 bits, lowest bit first. A group takes {@code width} bytes. */
public final class BitPacking {
  private BitPacking() {}

  /** The bits that values up to {@code max} need. */
  public static int widthOf(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }

  public static void unpack(byte[] in, int position, int width, int groups, int[] out, int offset) {
    int mask = (int) ((1L << width) - 1);
    int at = position;
    int end = offset + groups * 8;
    if (width <= 16) {
      // Four values fit one load, even where they start in the middle of a byte.
      for (int i = offset; i < end; i += 8, at += width) {
        unpackFour(getLong(in, at), width, mask, out, i);
        unpackFour(getLong(in, at + (width >> 1)) >>> ((width & 1) << 2), width, mask, out, i + 4);
      }
    } else {
      for (int i = offset; i < end; i += 8, at += width) {
        for (int j = 0; j < 8; j++) {
          int bit = j * width;
          out[i + j] = (int) (getLong(in, at + (bit >>> 3)) >>> (bit & 7)) & mask;
        }
      }
    }
  }

  private static void unpackFour(long word, int width, int mask, int[] out, int at) {
    out[at] = (int) word & mask;
    out[at + 1] = (int) (word >>> width) & mask;
    out[at + 2] = (int) (word >>> (2 * width)) & mask;
    out[at + 3] = (int) (word >>> (3 * width)) & mask;
  }

  /** The width must be at least 1, and every value, padding included, must fit it. */
  public static void pack(int[] in, int offset, int width, int groups, byte[] out, int position) {
    int at = position;
    int end = offset + groups * 8;
    if (width <= 16) {
      for (int i = offset; i < end; i += 8, at += width) {
        long high = packFour(in, i + 4, width);
        // In two steps, because a shift by 64 would be a shift by 0.
        putLong(out, at, packFour(in, i, width) | (high << 1 << (4 * width - 1)));
        putLong(out, at + 8, high >>> (64 - 4 * width));
      }
    } else {
      long pending = 0;
      int bits = 0;
      for (int i = offset; i < end; i++) {
        pending |= (in[i] & 0xFFFFFFFFL) << bits;
        bits += width;
        putLong(out, at, pending);
        at += bits >>> 3;
        pending >>>= bits & ~7;
        bits &= 7;
      }
    }
  }

  private static long packFour(int[] in, int at, int width) {
    return in[at]
        | ((long) in[at + 1] << width)
        | ((long) in[at + 2] << (2 * width))
        | ((long) in[at + 3] << (3 * width));
  }
}
