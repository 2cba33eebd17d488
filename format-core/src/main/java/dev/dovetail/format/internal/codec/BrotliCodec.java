package dev.dovetail.format.internal.codec;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.aayushatharva.brotli4j.encoder.BrotliOutputStream;
import com.aayushatharva.brotli4j.encoder.Encoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

final class BrotliCodec extends StreamCodec {
  /** The library's own default, 11, is a hundred times slower. */
  private static final int DEFAULT_LEVEL = 4;

  BrotliCodec() {
    Brotli4jLoader.ensureAvailability();
  }

  @Override
  protected OutputStream compressing(OutputStream out, @Nullable Integer level) throws IOException {
    return new BrotliOutputStream(
        out,
        new Encoder.Parameters().setQuality(level == null ? DEFAULT_LEVEL : level),
        BUFFER_BYTES);
  }

  @Override
  public InputStream stream(InputStream in) throws IOException {
    return new BrotliInputStream(in, BUFFER_BYTES);
  }
}
