package dev.dovetail.format.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file. Reads are positional, and several threads may make them at once. */
public interface ByteSource extends Closeable {
  /** Reads exactly {@code length} bytes in one request, or throws. */
  void read(long position, byte[] into, int offset, int length) throws IOException;

  /** Fills a buffer. A store that can read into native memory spares a copy by overriding this. */
  default void read(long position, ByteBuffer into) throws IOException {
    byte[] bytes = new byte[into.remaining()];
    read(position, bytes, 0, bytes.length);
    into.put(bytes);
  }
}
