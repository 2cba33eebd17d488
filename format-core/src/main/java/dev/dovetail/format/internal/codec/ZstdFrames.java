package dev.dovetail.format.internal.codec;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import org.jspecify.annotations.Nullable;

/** The layout of a zstd frame (RFC 8878), as far as putting bytes in front of one needs it. */
final class ZstdFrames {
  private static final int MAGIC = 0xFD2FB528;
  private static final int HEADER_START = 5;
  private static final int SINGLE_SEGMENT = 0x20;
  private static final int FOUR_BYTE_SIZE = 0x80;
  private static final int CHECKSUM = 0x04;
  private static final int RESERVED_OR_DICTIONARY = 0x0B;
  private static final int BLOCK_HEADER = 3;
  private static final int RLE_BLOCK = 1;
  private static final int LARGEST_BLOCK = 128 << 10;

  /** A single segment's window is its size, and decoders need not support a larger one. */
  private static final int LARGEST_WINDOW = 8 << 20;

  private ZstdFrames() {}

  /**
   * The result is one frame, since not every reader goes on to a second. The prefix is a raw block,
   * which leaves the repeated offsets and the entropy tables as a frame's first block expects them.
   */
  static @Nullable Bytes prepend(Bytes prefix, Bytes frame, int size, ByteBuilder out) {
    Bytes blocks = blocksOf(frame, size);
    if (blocks == null
        || prefix.length() > LARGEST_BLOCK
        || size > LARGEST_WINDOW - prefix.length()) {
      return null;
    }
    out.addInt(MAGIC);
    out.addByte(FOUR_BYTE_SIZE | SINGLE_SEGMENT);
    out.addInt(prefix.length() + size);
    out.addInt(prefix.length() << 3);
    out.resize(out.size() - Integer.BYTES + BLOCK_HEADER);
    out.add(prefix);
    return blocks;
  }

  /** Null unless the bytes are exactly one frame, without a checksum and of no other size. */
  private static @Nullable Bytes blocksOf(Bytes frame, int size) {
    if (frame.length() < HEADER_START || (int) number(frame, 0, Integer.BYTES) != MAGIC) {
      return null;
    }
    int flags = (int) number(frame, Integer.BYTES, 1);
    boolean single = (flags & SINGLE_SEGMENT) != 0;
    int sizeWidth = flags >>> 6 == 0 && !single ? 0 : 1 << (flags >>> 6);
    int start = HEADER_START + (single ? 0 : 1) + sizeWidth;
    // Dropping a checksum would hide damage from every later reader.
    if ((flags & (CHECKSUM | RESERVED_OR_DICTIONARY)) != 0
        || start > frame.length()
        || (sizeWidth > 0
            && number(frame, start - sizeWidth, sizeWidth) + (sizeWidth == 2 ? 256 : 0) != size)) {
      return null;
    }
    for (int at = start; at <= frame.length() - BLOCK_HEADER; ) {
      int header = (int) number(frame, at, BLOCK_HEADER);
      at += BLOCK_HEADER + ((header >>> 1 & 3) == RLE_BLOCK ? 1 : header >>> 3);
      if ((header & 1) != 0) {
        return at == frame.length() ? frame.skip(start) : null;
      }
    }
    return null;
  }

  private static long number(Bytes bytes, int at, int width) {
    long value = 0;
    for (int i = 0; i < width; i++) {
      value |= (bytes.array()[bytes.offset() + at + i] & 0xFFL) << (Byte.SIZE * i);
    }
    return value;
  }
}
