package dev.dovetail.format.internal.codec;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.Decoder;
import com.aayushatharva.brotli4j.encoder.Encoder;
import dev.dovetail.format.Limits;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Avoids the library's input stream, which fails on data that ends where its window does. */
final class BrotliCodec implements BlockCodec {
  /** The library's own default, 11, is far slower. */
  private static final int DEFAULT_LEVEL = 4;

  BrotliCodec() {
    Brotli4jLoader.ensureAvailability();
  }

  @Override
  public void compress(Bytes in, @Nullable Integer level, ByteBuilder out) throws IOException {
    out.add(
        Bytes.of(
            Encoder.compress(
                in.copy(),
                new Encoder.Parameters().setQuality(level == null ? DEFAULT_LEVEL : level))));
  }

  @Override
  public int decompress(Bytes in, byte[] out, int offset, int length) throws IOException {
    byte[] bytes = Decoder.decompress(in.array(), in.offset(), in.length(), length);
    System.arraycopy(bytes, 0, out, offset, bytes.length);
    return bytes.length;
  }

  @Override
  public InputStream stream(Bytes in) throws IOException {
    return Bytes.of(Decoder.decompress(in.array(), in.offset(), in.length(), Limits.PAGE_BYTES))
        .stream();
  }
}
