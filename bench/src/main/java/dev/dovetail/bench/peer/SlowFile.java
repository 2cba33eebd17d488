package dev.dovetail.bench.peer;

import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A file as an object store serves it: each read is a request that waits, and is counted. */
record SlowFile(SourceFile file, Duration latency, AtomicLong requests) implements SourceFile {
  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long length() {
    return file.length();
  }

  @Override
  public ByteSource open() throws IOException {
    ByteSource source = file.open();
    return new ByteSource() {
      @Override
      public void read(long position, byte[] into, int offset, int length) throws IOException {
        requests.incrementAndGet();
        try {
          Thread.sleep(latency.toMillis());
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException(name());
        }
        source.read(position, into, offset, length);
      }

      @Override
      public void close() throws IOException {
        source.close();
      }
    };
  }
}
