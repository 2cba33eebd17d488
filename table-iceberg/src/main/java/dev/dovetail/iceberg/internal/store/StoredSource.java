package dev.dovetail.iceberg.internal.store;

import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.lang.ref.SoftReference;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * A file that is read through a {@code FileIO}, where each request costs. A read near its end
 * fetches all of that end, so a footer takes one request, and a tiny file one in all.
 */
public final class StoredSource implements SourceFile {
  private static final int TAIL_BYTES = 64 << 10;
  private static final int TINY_FILE = 256 << 10;

  private final InputFile file;
  private final long length;
  private volatile long tailStart;

  /** Soft, since a plan may hold any number of these files. */
  private volatile SoftReference<byte @Nullable []> tail = new SoftReference<>(null);

  public StoredSource(InputFile file, long length) {
    this.file = file;
    this.length = length;
    this.tailStart = length <= TINY_FILE ? 0 : length - TAIL_BYTES;
  }

  @Override
  public String name() {
    return file.location();
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void expectWholeRead() {
    tailStart = 0;
  }

  @Override
  public ByteSource open() {
    RangeRequests requests = new RangeRequests(file);
    return new ByteSource() {
      @Override
      public void read(long position, byte[] into, int offset, int count) throws IOException {
        if (!readHeld(position, into, offset, count)) {
          readAndHold(requests, position, into, offset, count);
        }
      }

      @Override
      public void close() throws IOException {
        requests.close();
      }
    };
  }

  private boolean readHeld(long position, byte[] into, int offset, int count) {
    byte[] held = tail.get();
    if (held == null || position < length - held.length || position + count > length) {
      return false;
    }
    System.arraycopy(held, (int) (position - (length - held.length)), into, offset, count);
    if (count == length) {
      tail.clear();
    }
    return true;
  }

  private void readAndHold(
      RangeRequests requests, long position, byte[] into, int offset, int count)
      throws IOException {
    long start = tailStart;
    if (position < start || position + count > length || count == length) {
      requests.read(position, into, offset, count);
      return;
    }
    byte[] held = new byte[Math.toIntExact(length - start)];
    requests.read(start, held, 0, held.length);
    System.arraycopy(held, (int) (position - start), into, offset, count);
    tail = new SoftReference<>(held);
  }
}
