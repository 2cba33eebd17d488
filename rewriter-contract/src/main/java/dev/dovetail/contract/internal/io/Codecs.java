package dev.dovetail.contract.internal.io;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.aayushatharva.brotli4j.encoder.Encoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** The codecs of parquet-java, and Brotli, for which it ships none. */
public final class Codecs extends CodecFactory {
  static final Configuration CONFIGURATION = new Configuration(false);

  public Codecs() {
    super(CONFIGURATION, 4096);
  }

  public static byte[] compress(CompressionCodec codec, byte[] bytes) throws IOException {
    Codecs codecs = new Codecs();
    try {
      return toArray(
          codecs
              .getCompressor(CompressionCodecName.fromParquet(codec))
              .compress(BytesInput.from(bytes)));
    } finally {
      codecs.release();
    }
  }

  public static byte[] decompress(CompressionCodec codec, byte[] bytes, int size)
      throws IOException {
    Codecs codecs = new Codecs();
    try {
      return toArray(
          codecs
              .getDecompressor(CompressionCodecName.fromParquet(codec))
              .decompress(BytesInput.from(bytes), size));
    } finally {
      codecs.release();
    }
  }

  public static byte[] toArray(BytesInput bytes) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    bytes.writeAllTo(out);
    return out.toByteArray();
  }

  @Override
  @SuppressWarnings("deprecation") // The signature is parquet-java's.
  protected BytesCompressor createCompressor(CompressionCodecName name) {
    if (name != CompressionCodecName.BROTLI) {
      return super.createCompressor(name);
    }
    Brotli4jLoader.ensureAvailability();
    return new BytesCompressor() {
      @Override
      public BytesInput compress(BytesInput bytes) throws IOException {
        return BytesInput.from(
            Encoder.compress(toArray(bytes), new Encoder.Parameters().setQuality(1)));
      }

      @Override
      public CompressionCodecName getCodecName() {
        return name;
      }

      @Override
      public void release() {}
    };
  }

  @Override
  @SuppressWarnings("deprecation") // The signature is parquet-java's.
  protected BytesDecompressor createDecompressor(CompressionCodecName name) {
    if (name != CompressionCodecName.BROTLI) {
      return super.createDecompressor(name);
    }
    Brotli4jLoader.ensureAvailability();
    return new BytesDecompressor() {
      @Override
      public BytesInput decompress(BytesInput bytes, int size) throws IOException {
        try (InputStream in = new BrotliInputStream(bytes.toInputStream())) {
          return BytesInput.from(in.readNBytes(size));
        }
      }

      @Override
      public void decompress(ByteBuffer input, int stored, ByteBuffer output, int size)
          throws IOException {
        output.put(
            toArray(decompress(BytesInput.from(input.slice(input.position(), stored)), size)));
      }

      @Override
      public void release() {}
    };
  }
}
