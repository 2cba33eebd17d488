package dev.dovetail.verify.internal;

import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A file of any store, as parquet-java wants it. */
record SourceInput(SourceFile file) implements InputFile {
  @Override
  public long getLength() {
    return file.length();
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    Positioned bytes = new Positioned(file.open(), file.length());
    return new DelegatingSeekableInputStream(bytes) {
      @Override
      public long getPos() {
        return bytes.position;
      }

      @Override
      public void seek(long position) {
        bytes.position = position;
      }
    };
  }

  /** parquet-java puts this in its messages. */
  @Override
  public String toString() {
    return "the file";
  }

  private static final class Positioned extends InputStream {
    private final ByteSource source;
    private final long length;
    private long position;

    Positioned(ByteSource source, long length) {
      this.source = source;
      this.length = length;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int wanted) throws IOException {
      if (position >= length) {
        return -1;
      }
      int count = (int) Math.min(wanted, length - position);
      source.read(position, into, offset, count);
      position += count;
      return count;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
