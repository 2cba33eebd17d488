package dev.dovetail.verify.internal;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.Decoder;
import com.github.luben.zstd.Zstd;
import io.airlift.compress.lzo.LzoDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Every standard codec. As a factory, it only keeps parquet-java from loading Hadoop's. */
final class PageCodecs implements CompressionCodecFactory {
  /** Decompresses one block to a position in an array, and returns its length. */
  private interface BlockCodec {
    int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLimit);
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("parquet-java's file reader only reads footers");
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("verification only reads");
  }

  @Override
  public void release() {}

  static byte[] expand(CompressionCodecName codec, byte[] in, int size) throws IOException {
    if (codec == CompressionCodecName.UNCOMPRESSED) {
      return in;
    }
    byte[] out = new byte[size];
    // Some writers store an empty page as no bytes, which is not a valid stream.
    if (size == 0) {
      return out;
    }
    long length =
        switch (codec) {
          // The native code trusts the length in the stream.
          case SNAPPY ->
              Snappy.uncompressedLength(in) == size
                  ? Snappy.uncompress(in, 0, in.length, out, 0)
                  : -1;
          case ZSTD -> Zstd.decompressByteArray(out, 0, size, in, 0, in.length);
          case GZIP -> drain(new GZIPInputStream(new ByteArrayInputStream(in)), out);
          case BROTLI -> {
            Brotli4jLoader.ensureAvailability();
            // The library's stream fails on data that ends where its window does.
            yield drain(new ByteArrayInputStream(Decoder.decompress(in, 0, in.length, size)), out);
          }
          case LZ4_RAW -> lz4().decompress(in, 0, in.length, out, 0, size);
          case LZ4 -> legacyLz4(in, out);
          case LZO -> hadoopFrames(new LzoDecompressor()::decompress, in, out);
          case UNCOMPRESSED -> throw new IllegalStateException();
        };
    if (length != size) {
      throw new IOException(
          "a page does not decompress to the " + size + " bytes that its header states");
    }
    return out;
  }

  private static int drain(InputStream stream, byte[] out) throws IOException {
    try (stream) {
      int length = stream.readNBytes(out, 0, out.length);
      return stream.read() < 0 ? length : -1;
    }
  }

  private static BlockCodec lz4() {
    return LZ4Factory.safeInstance().safeDecompressor()::decompress;
  }

  /** Writers have stored both framed and bare blocks under this codec, with no mark of which. */
  private static int legacyLz4(byte[] in, byte[] out) {
    int length;
    try {
      length = hadoopFrames(lz4(), in, out);
    } catch (LZ4Exception notFramed) {
      length = -1;
    }
    return length == out.length ? length : lz4().decompress(in, 0, in.length, out, 0, out.length);
  }

  /** A frame is its decompressed length, then blocks that each start with their stored length. */
  private static int hadoopFrames(BlockCodec codec, byte[] in, byte[] out) {
    ByteBuffer frames = ByteBuffer.wrap(in);
    int done = 0;
    while (frames.remaining() >= Integer.BYTES) {
      long end = done + Integer.toUnsignedLong(frames.getInt());
      while (done < end) {
        int stored = frames.remaining() < Integer.BYTES ? 0 : frames.getInt();
        if (stored <= 0 || stored > frames.remaining() || end > out.length) {
          return -1;
        }
        done += codec.decompress(in, frames.position(), stored, out, done, (int) end - done);
        frames.position(frames.position() + stored);
      }
    }
    return done;
  }
}
