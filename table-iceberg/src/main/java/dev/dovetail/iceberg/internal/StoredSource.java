package dev.dovetail.iceberg.internal;

import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/** A data file that is read through the table's {@code FileIO}. */
record StoredSource(InputFile file, long length) implements SourceFile {
  @Override
  public String name() {
    return file.location();
  }

  @Override
  public ByteSource open() throws IOException {
    try {
      return new Stream(name(), file.newStream());
    } catch (RuntimeException e) {
      throw StoreCall.failure(name(), e);
    }
  }

  private record Stream(String name, SeekableInputStream in) implements ByteSource {
    @Override
    public void read(long position, byte[] into, int offset, int length) throws IOException {
      StoreCall.on(
          name,
          () -> {
            if (in instanceof RangeReadable ranges) {
              ranges.readFully(position, into, offset, length);
            } else {
              seekAndRead(position, into, offset, length);
            }
          });
    }

    private synchronized void seekAndRead(long position, byte[] into, int offset, int length)
        throws IOException {
      in.seek(position);
      IOUtil.readFully(in, into, offset, length);
    }

    @Override
    public void close() throws IOException {
      StoreCall.on(name, in::close);
    }
  }
}
