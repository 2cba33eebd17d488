package dev.dovetail.contract.internal.io;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A file in memory. On a local file parquet-java makes a system call for each byte of Thrift. */
record BytesFile(byte[] bytes) implements InputFile {
  @Override
  public long getLength() {
    return bytes.length;
  }

  @Override
  public SeekableInputStream newStream() {
    ByteArrayInputStream in = new ByteArrayInputStream(bytes);
    return new DelegatingSeekableInputStream(in) {
      @Override
      public long getPos() {
        return (long) bytes.length - in.available();
      }

      @Override
      public void seek(long position) throws IOException {
        in.reset();
        in.skipNBytes(position);
      }
    };
  }
}
