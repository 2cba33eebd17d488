package dev.dovetail.iceberg.internal.store;

import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.TargetFile;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;

/** A data file that is written through the table's {@code FileIO}. */
record StoredTarget(FileIO io, OutputFile file) implements TargetFile {
  @Override
  public String name() {
    return file.location();
  }

  @Override
  public ByteSink create() throws IOException {
    return create(file);
  }

  static ByteSink create(OutputFile file) throws IOException {
    try {
      return new Sink(file.location(), file.create());
    } catch (RuntimeException e) {
      throw StoreCall.failure(file.location(), e);
    }
  }

  @Override
  public void delete() throws IOException {
    try {
      io.deleteFile(file);
    } catch (NotFoundException e) {
      // It was never created.
    } catch (RuntimeException e) {
      throw StoreCall.failure(name(), e);
    }
  }

  private record Sink(String name, OutputStream out) implements ByteSink {
    @Override
    public void write(Bytes bytes) throws IOException {
      StoreCall.on(name, () -> out.write(bytes.array(), bytes.offset(), bytes.length()));
    }

    /** Closing is what makes a file durable, on HDFS and on object stores alike. */
    @Override
    public void finish() throws IOException {
      close();
    }

    @Override
    public void close() throws IOException {
      StoreCall.on(name, out::close);
    }
  }
}
