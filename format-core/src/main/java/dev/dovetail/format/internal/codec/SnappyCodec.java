package dev.dovetail.format.internal.codec;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

final class SnappyCodec implements BlockCodec {
  @Override
  public void compress(Bytes in, @Nullable Integer level, ByteBuilder out) throws IOException {
    byte[] into = out.reserve(Snappy.maxCompressedLength(in.length()));
    out.resize(
        out.size() + Snappy.compress(in.array(), in.offset(), in.length(), into, out.size()));
  }

  @Override
  public int decompress(Bytes in, byte[] out, int offset, int length) throws IOException {
    // The native code writes as much as the data says, without looking at the array's size.
    if (Snappy.uncompressedLength(in.array(), in.offset(), in.length()) != length) {
      throw new IOException("the lengths differ");
    }
    return Snappy.uncompress(in.array(), in.offset(), in.length(), out, offset);
  }
}
