package dev.dovetail.iceberg.internal.store;

import dev.dovetail.format.io.ByteSource;
import java.io.IOException;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** One stream of a {@code FileIO}, opened when first read, with one request for each range. */
final class RangeRequests implements ByteSource {
  private static final int ATTEMPTS = 3;

  private final InputFile file;
  private @Nullable SeekableInputStream stream;

  RangeRequests(InputFile file) {
    this.file = file;
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) throws IOException {
    if (length == 0) {
      return;
    }
    StoreCall.on(
        file.location(),
        () -> {
          SeekableInputStream in = stream();
          if (in instanceof RangeReadable ranges) {
            readWithRetries(ranges, position, into, offset, length);
          } else {
            seekAndRead(in, position, into, offset, length);
          }
        });
  }

  /** A store's client repeats a request that fails, but not one that breaks off in its body. */
  private static void readWithRetries(
      RangeReadable ranges, long position, byte[] into, int offset, int length) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        ranges.readFully(position, into, offset, length);
        return;
      } catch (IOException e) {
        if (attempt == ATTEMPTS || Thread.currentThread().isInterrupted()) {
          throw e;
        }
      }
    }
  }

  private synchronized void seekAndRead(
      SeekableInputStream in, long position, byte[] into, int offset, int length)
      throws IOException {
    in.seek(position);
    IOUtil.readFully(in, into, offset, length);
  }

  private synchronized SeekableInputStream stream() {
    if (stream == null) {
      stream = file.newStream();
    }
    return stream;
  }

  @Override
  public synchronized void close() throws IOException {
    if (stream != null) {
      StoreCall.on(file.location(), stream::close);
    }
  }
}
