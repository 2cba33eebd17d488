package dev.dovetail.format.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;

/** An open file. Reads are positional, and several threads may make them at once. */
public interface ByteSource extends Closeable {
  /** Reads exactly {@code length} bytes in one request, or throws. */
  void read(long position, byte[] into, int offset, int length) throws IOException;

  /**
   * Has the system move the start of a range to the end of a local file, if it can. A failure may
   * show only as a short count.
   *
   * @return the bytes moved, which may be none; the caller reads and writes the rest
   */
  default long transfer(ByteRange range, FileChannel target, long targetSize) throws IOException {
    return 0;
  }
}
