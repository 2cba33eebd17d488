package dev.dovetail.format.internal.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

final class ZstdCodec implements BlockCodec {
  private static final int DEFAULT_LEVEL = 3;

  private final ZstdCompressCtx compressor = new ZstdCompressCtx();
  private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();

  @Override
  public void compress(Bytes in, @Nullable Integer level, ByteBuilder out) {
    int bound = (int) Zstd.compressBound(in.length());
    byte[] into = out.reserve(bound);
    compressor.setLevel(level == null ? DEFAULT_LEVEL : level);
    out.resize(
        out.size()
            + compressor.compressByteArray(
                into, out.size(), bound, in.array(), in.offset(), in.length()));
  }

  @Override
  public int decompress(Bytes in, byte[] out, int offset, int length) {
    return decompressor.decompressByteArray(
        out, offset, length, in.array(), in.offset(), in.length());
  }

  @Override
  public @Nullable Bytes prepend(Bytes prefix, Bytes block, int size, ByteBuilder out) {
    return ZstdFrames.prepend(prefix, block, size, out);
  }

  @Override
  public InputStream stream(Bytes in) throws IOException {
    return new ZstdInputStreamNoFinalizer(in.stream());
  }

  @Override
  public void close() {
    compressor.close();
    decompressor.close();
  }
}
