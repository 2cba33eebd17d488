package dev.dovetail.format.internal.codec;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** One codec, for one thread. The caller owns both buffers. */
interface BlockCodec extends AutoCloseable {
  /** Appends the compressed form of {@code in}, at the codec's default level if none is given. */
  void compress(Bytes in, @Nullable Integer level, ByteBuilder out) throws IOException;

  /** Writes at most {@code length} bytes, and returns how many. */
  int decompress(Bytes in, byte[] out, int offset, int length) throws IOException;

  /**
   * Starts a block that holds {@code prefix} and then the {@code size} bytes of another block.
   *
   * @return the end of that block, which completes the new one; null if the codec has no such way
   */
  default @Nullable Bytes prepend(Bytes prefix, Bytes block, int size, ByteBuilder out) {
    return null;
  }

  /** The decompressed bytes as a stream; null if the codec cannot expand as much as 256 times. */
  default @Nullable InputStream stream(Bytes in) throws IOException {
    return null;
  }

  @Override
  default void close() {}
}
