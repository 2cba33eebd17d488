package dev.dovetail.format.internal.codec;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Reads any number of members, and writes one. */
final class GzipCodec implements BlockCodec {
  private static final int BUFFER_BYTES = 32 << 10;

  @Override
  public void compress(Bytes in, @Nullable Integer level, ByteBuilder out) throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream stream =
        new LeveledStream(member, level == null ? Deflater.DEFAULT_COMPRESSION : level)) {
      stream.write(in.array(), in.offset(), in.length());
    }
    out.add(Bytes.of(member.toByteArray()));
  }

  @Override
  public int decompress(Bytes in, byte[] out, int offset, int length) throws IOException {
    try (InputStream stream = stream(in)) {
      int read = stream.readNBytes(out, offset, length);
      // Reading on to the end also has the checksum compared.
      if (stream.read() >= 0) {
        throw new IOException("more bytes than expected");
      }
      return read;
    }
  }

  @Override
  public InputStream stream(Bytes in) throws IOException {
    return new GZIPInputStream(in.stream(), BUFFER_BYTES);
  }

  private static final class LeveledStream extends GZIPOutputStream {
    LeveledStream(OutputStream out, int level) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(level);
    }
  }
}
