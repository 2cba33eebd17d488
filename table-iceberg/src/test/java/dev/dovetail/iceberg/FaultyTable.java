package dev.dovetail.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** A table in memory, whose store and catalog ask a hook before each call. */
final class FaultyTable implements TableOperations {
  private final FileIO memory = new InMemoryFileIO();
  private final Set<String> files = ConcurrentHashMap.newKeySet();
  private final Set<Object> open = ConcurrentHashMap.newKeySet();
  private volatile Predicate<String> fails = call -> false;
  private volatile TableMetadata metadata =
      TableMetadata.newTableMetadata(
          Fixtures.SIMPLE,
          PartitionSpec.unpartitioned(),
          "memory://" + UUID.randomUUID(),
          Map.of());

  Table table() {
    return new BaseTable(this, "faulty");
  }

  void failWhen(Predicate<String> call) {
    fails = call;
  }

  /** The files that are in the store. */
  Set<String> files() {
    return Set.copyOf(files);
  }

  /** The streams that nobody tried to close. */
  int openStreams() {
    return open.size();
  }

  void reset(TableMetadata earlier, Set<String> itsFiles) {
    metadata = earlier;
    files().stream().filter(file -> !itsFiles.contains(file)).forEach(io()::deleteFile);
  }

  private void check(String call) throws IOException {
    if (fails.test(call)) {
      throw new IOException("injected at " + call);
    }
  }

  private void checkUnchecked(String call) {
    if (fails.test(call)) {
      throw new UncheckedIOException(new IOException("injected at " + call));
    }
  }

  @Override
  public TableMetadata current() {
    return metadata;
  }

  @Override
  public TableMetadata refresh() {
    checkUnchecked("refresh");
    return metadata;
  }

  @Override
  public synchronized void commit(TableMetadata base, TableMetadata next) {
    if (base != metadata) {
      throw new CommitFailedException("stale");
    }
    if (fails.test("commit")) {
      throw new CommitStateUnknownException(new IOException("the request was lost"));
    }
    metadata =
        TableMetadata.buildFrom(next)
            .discardChanges()
            .withMetadataLocation(metadataFileLocation(UUID.randomUUID() + ".json"))
            .build();
    if (fails.test("reply")) {
      throw new CommitStateUnknownException(new IOException("the reply was lost"));
    }
  }

  @Override
  public String metadataFileLocation(String name) {
    return metadata.location() + "/metadata/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(metadata.location(), Map.of());
  }

  @Override
  public FileIO io() {
    return new FileIO() {
      @Override
      public InputFile newInputFile(String location) {
        return new Input(location);
      }

      @Override
      public OutputFile newOutputFile(String location) {
        return new Output(location);
      }

      @Override
      public void deleteFile(String location) {
        checkUnchecked("delete");
        files.remove(location);
        memory.deleteFile(location);
      }

      @Override
      public Map<String, String> properties() {
        return Map.of();
      }
    };
  }

  private final class Input implements InputFile {
    private final String location;

    Input(String location) {
      this.location = location;
    }

    @Override
    public long getLength() {
      return memory.newInputFile(location).getLength();
    }

    @Override
    public String location() {
      return location;
    }

    @Override
    public boolean exists() {
      return files.contains(location);
    }

    @Override
    public SeekableInputStream newStream() {
      checkUnchecked("open");
      SeekableInputStream in = memory.newInputFile(location).newStream();
      // Iceberg's reader of manifests drops its stream if it fails on the header.
      if (location.endsWith(".parquet")) {
        open.add(in);
      }
      return new SeekableInputStream() {
        @Override
        public long getPos() throws IOException {
          return in.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          in.seek(position);
        }

        @Override
        public int read() throws IOException {
          return in.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
          check("read");
          if (location.endsWith(".parquet") && fails.test("end of file")) {
            return -1;
          }
          return in.read(
              into, offset, length > 1 && fails.test("short read") ? length / 2 : length);
        }

        @Override
        public void close() throws IOException {
          open.remove(in);
          check("close");
        }
      };
    }
  }

  private final class Output implements OutputFile {
    private final String location;

    Output(String location) {
      this.location = location;
    }

    @Override
    public String location() {
      return location;
    }

    @Override
    public InputFile toInputFile() {
      return new Input(location);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public PositionOutputStream create() {
      checkUnchecked("create");
      PositionOutputStream out = memory.newOutputFile(location).create();
      if (location.endsWith(".parquet")) {
        open.add(out);
      }
      return new PositionOutputStream() {
        private boolean closed;

        @Override
        public long getPos() throws IOException {
          return out.getPos();
        }

        @Override
        public void write(int value) throws IOException {
          out.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          check("write");
          out.write(bytes, offset, length);
        }

        /** As on an object store, the file appears now, even if the reply is lost. */
        @Override
        public void close() throws IOException {
          if (!closed) {
            closed = true;
            open.remove(out);
            out.close();
            files.add(location);
            check("finish");
          }
        }
      };
    }
  }
}
