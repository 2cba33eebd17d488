package dev.dovetail.format.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;

/** An open file. Reads are positional, and several threads may make them at once. */
public interface ByteSource extends Closeable {
  /** Reads exactly {@code length} bytes in one request, or throws. */
  void read(long position, byte[] into, int offset, int length) throws IOException;

  /**
   * Sends a range to a channel without passing it through the heap.
   *
   * @return false, with nothing sent, if this store cannot
   */
  default boolean transferTo(ByteRange range, WritableByteChannel channel) throws IOException {
    return false;
  }
}
