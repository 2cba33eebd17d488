package dev.dovetail.format.internal.codec;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import io.airlift.compress.lzo.LzoDecompressor;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the two deprecated codecs, LZ4 and LZO. Hadoop frames them as blocks, each a decompressed
 * length and then chunks with a stored length each; other writers used the same codec ids bare.
 */
final class HadoopCodec implements BlockCodec {
  private interface Bare {
    int decompress(Bytes in, byte[] out, int offset, int length);
  }

  private final Bare bare;

  private HadoopCodec(Bare bare) {
    this.bare = bare;
  }

  static HadoopCodec lz4() {
    return new HadoopCodec(new Lz4Codec()::decompress);
  }

  static HadoopCodec lzo() {
    LzoDecompressor lzo = new LzoDecompressor();
    return new HadoopCodec(
        (in, out, offset, length) ->
            lzo.decompress(in.array(), in.offset(), in.length(), out, offset, length));
  }

  @Override
  public void compress(Bytes in, @Nullable Integer level, ByteBuilder out) {
    throw new UnsupportedOperationException("common readers refuse this codec");
  }

  @Override
  public int decompress(Bytes in, byte[] out, int offset, int length) {
    return decompressFramed(in, out, offset, length)
        ? length
        : bare.decompress(in, out, offset, length);
  }

  /** Nothing marks the framing, so the only test for it is that it works. */
  private boolean decompressFramed(Bytes in, byte[] out, int offset, int length) {
    ByteBuffer frames = ByteBuffer.wrap(in.array(), in.offset(), in.length());
    int done = 0;
    try {
      while (frames.hasRemaining()) {
        int block = frames.getInt();
        if (block < 0 || block > length - done) {
          return false;
        }
        for (int end = done + block; done < end; ) {
          int stored = frames.getInt();
          Bytes chunk = in.slice(frames.position() - in.offset(), stored);
          done += bare.decompress(chunk, out, offset + done, end - done);
          frames.position(chunk.end());
        }
      }
    } catch (RuntimeException notFramed) {
      return false;
    }
    return done == length;
  }
}
