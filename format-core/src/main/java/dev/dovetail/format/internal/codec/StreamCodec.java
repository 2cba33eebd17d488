package dev.dovetail.format.internal.codec;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A codec whose library works on streams. */
abstract class StreamCodec implements BlockCodec {
  protected static final int BUFFER_BYTES = 32 << 10;

  protected abstract OutputStream compressing(OutputStream out, @Nullable Integer level)
      throws IOException;

  @Override
  public abstract InputStream stream(InputStream in) throws IOException;

  @Override
  public final void compress(Bytes in, @Nullable Integer level, ByteBuilder out)
      throws IOException {
    OutputStream appender =
        new OutputStream() {
          @Override
          public void write(int value) {
            out.addByte(value);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            out.add(bytes, offset, length);
          }
        };
    try (OutputStream stream = compressing(appender, level)) {
      stream.write(in.array(), in.offset(), in.length());
    }
  }

  @Override
  public final int decompress(Bytes in, byte[] out, int offset, int length) throws IOException {
    try (InputStream stream =
        stream(new ByteArrayInputStream(in.array(), in.offset(), in.length()))) {
      int read = stream.readNBytes(out, offset, length);
      // Reading on to the end also has the codec compare its checksum.
      if (stream.read() >= 0) {
        throw new IOException("more bytes than expected");
      }
      return read;
    }
  }
}
