package dev.dovetail.format.internal.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Reads any number of members, and writes one. */
final class GzipCodec extends StreamCodec {
  @Override
  protected OutputStream compressing(OutputStream out, @Nullable Integer level) throws IOException {
    return new LeveledStream(out, level == null ? Deflater.DEFAULT_COMPRESSION : level);
  }

  @Override
  public InputStream stream(InputStream in) throws IOException {
    return new GZIPInputStream(in, BUFFER_BYTES);
  }

  private static final class LeveledStream extends GZIPOutputStream {
    LeveledStream(OutputStream out, int level) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(level);
    }
  }
}
