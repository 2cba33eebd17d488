package dev.dovetail.verify.internal;

import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.io.InputStream;

/** The bytes of a chunk, read a window at a time. It holds no handle between reads. */
final class ChunkBytes extends InputStream {
  private static final int LARGEST_WINDOW = 4 << 20;

  private final SourceFile file;
  private final long end;
  private byte[] window = new byte[0];
  private int taken;

  /** Of the byte after the window. */
  private long position;

  ChunkBytes(SourceFile file, long start, long end) {
    this.file = file;
    this.position = start;
    this.end = end;
  }

  long remaining() {
    return end - position + window.length - taken;
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? Byte.toUnsignedInt(window[taken++]) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int wanted) throws IOException {
    if (!hasMore()) {
      return wanted == 0 ? 0 : -1;
    }
    int count = Math.min(wanted, window.length - taken);
    System.arraycopy(window, taken, into, offset, count);
    taken += count;
    return count;
  }

  private boolean hasMore() throws IOException {
    if (taken == window.length && position < end) {
      int size = (int) Math.min(LARGEST_WINDOW, end - position);
      window = size == window.length ? window : new byte[size];
      try (ByteSource source = file.open()) {
        source.read(position, window, 0, size);
      }
      position += size;
      taken = 0;
    }
    return taken < window.length;
  }
}
