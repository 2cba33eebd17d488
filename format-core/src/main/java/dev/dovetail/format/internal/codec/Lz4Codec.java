package dev.dovetail.format.internal.codec;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/** Bare LZ4 blocks, which Parquet calls LZ4_RAW. */
final class Lz4Codec implements BlockCodec {
  private static final int FIRST_HIGH_COMPRESSION_LEVEL = 3;

  private final LZ4Factory factory = LZ4Factory.fastestInstance();

  @Override
  public void compress(Bytes in, @Nullable Integer level, ByteBuilder out) {
    LZ4Compressor compressor =
        level == null || level < FIRST_HIGH_COMPRESSION_LEVEL
            ? factory.fastCompressor()
            : factory.highCompressor(level);
    int bound = compressor.maxCompressedLength(in.length());
    byte[] into = out.reserve(bound);
    out.resize(
        out.size()
            + compressor.compress(in.array(), in.offset(), in.length(), into, out.size(), bound));
  }

  @Override
  public int decompress(Bytes in, byte[] out, int offset, int length) {
    return factory
        .safeDecompressor()
        .decompress(in.array(), in.offset(), in.length(), out, offset, length);
  }
}
