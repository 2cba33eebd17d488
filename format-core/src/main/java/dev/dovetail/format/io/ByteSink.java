package dev.dovetail.format.io;

import java.io.Closeable;
import java.io.IOException;

/** A file being written, by one thread. Closing without {@link #finish} abandons it. */
public interface ByteSink extends Closeable {
  void write(Bytes bytes) throws IOException;

  /** Appends a range of another file. */
  default void copy(ByteSource source, ByteRange range) throws IOException {
    byte[] buffer = new byte[(int) Math.min(range.length(), 4 << 20)];
    for (long at = range.offset(); at < range.end(); at += buffer.length) {
      int count = (int) Math.min(buffer.length, range.end() - at);
      source.read(at, buffer, 0, count);
      write(new Bytes(buffer, 0, count));
    }
  }

  /** Closes the file, having made it as durable as the store allows. */
  void finish() throws IOException;
}
