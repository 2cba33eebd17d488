package dev.dovetail.product;

import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A remote file that notes every read. */
record Watched(SourceFile file, Collection<ByteRange> reads) implements SourceFile {
  static Watched of(SourceFile file) {
    return new Watched(file, new ConcurrentLinkedQueue<>());
  }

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
        reads.add(new ByteRange(position, length));
        source.read(position, into, offset, length);
      }

      @Override
      public void close() throws IOException {
        source.close();
      }
    };
  }

  long readsTouching(List<ByteRange> ranges) {
    return reads.stream()
        .filter(
            read ->
                ranges.stream()
                    .anyMatch(range -> read.offset() < range.end() && range.offset() < read.end()))
        .count();
  }
}
