package dev.dovetail.format.internal.codec;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

final class SnappyCodec implements BlockCodec {
  /** A literal of up to this many bytes has its length in its tag. */
  private static final int SHORT_LITERAL = 60;

  private static final int LONGEST_SIZE = 5;

  @Override
  public void compress(Bytes in, @Nullable Integer level, ByteBuilder out) throws IOException {
    byte[] into = out.reserve(Snappy.maxCompressedLength(in.length()));
    out.resize(
        out.size() + Snappy.compress(in.array(), in.offset(), in.length(), into, out.size()));
  }

  /** A block is its size and then elements, whose copies count back from where they stand. */
  @Override
  public @Nullable Bytes prepend(Bytes prefix, Bytes block, int size, ByteBuilder out) {
    int length = sizeLength(block, size);
    if (length < 0) {
      return null;
    }
    out.addVarint((long) prefix.length() + size);
    int stated = prefix.length() - 1;
    if (stated < SHORT_LITERAL) {
      out.addByte(stated << 2);
    } else {
      int width = (Integer.SIZE - Integer.numberOfLeadingZeros(stated) + 7) / Byte.SIZE;
      out.addByte((SHORT_LITERAL - 1 + width) << 2);
      out.addInt(stated);
      out.resize(out.size() - Integer.BYTES + width);
    }
    out.add(prefix);
    return block.skip(length);
  }

  @Override
  public int decompress(Bytes in, byte[] out, int offset, int length) throws IOException {
    // The native code writes as much as the data says, without looking at the array's size.
    if (sizeLength(in, length) < 0) {
      throw new IOException("the lengths differ");
    }
    return Snappy.uncompress(in.array(), in.offset(), in.length(), out, offset);
  }

  /** The length of the number that a block starts with, or -1 if that is not {@code size}. */
  private static int sizeLength(Bytes block, int size) {
    long stated = 0;
    for (int i = 0; i < Math.min(block.length(), LONGEST_SIZE); i++) {
      byte next = block.array()[block.offset() + i];
      stated |= (next & 0x7FL) << (7 * i);
      if (next >= 0) {
        return stated == size ? i + 1 : -1;
      }
    }
    return -1;
  }
}
