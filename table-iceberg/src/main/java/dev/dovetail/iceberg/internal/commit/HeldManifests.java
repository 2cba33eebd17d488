package dev.dovetail.iceberg.internal.commit;

import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.store.TableFiles;
import dev.dovetail.iceberg.internal.table.TableOverride;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/**
 * Keeps a commit's small manifests in memory. Iceberg merges them by reading one after the other,
 * even those that it has just written, which on a store is a wait for each.
 */
final class HeldManifests {
  private static final int LARGEST = 256 << 10;
  private static final long ROOM = Runtime.getRuntime().maxMemory() / 16;

  private final Table table;
  private final boolean applies;
  private final Map<String, byte[]> held = new ConcurrentHashMap<>();
  private final AtomicLong heldBytes = new AtomicLong();

  HeldManifests(Table table) {
    this.table = table;
    applies = table instanceof BaseTable && TableFiles.isRemote(table.location());
  }

  /** The table whose updates write and read their manifests by way of this. */
  Table table() {
    if (!applies) {
      return table;
    }
    BaseTable base = (BaseTable) table;
    FileIO io = new HoldingIo();
    return new BaseTable(
        TableOverride.of(TableOperations.class, base.operations(), "io", () -> io),
        base.name(),
        base.reporter());
  }

  /** Fetches the head's small manifests side by side, if they are enough to be merged. */
  void readAhead(TableState state) throws IOException {
    Snapshot head = state.head();
    TableMetadata metadata = state.metadata();
    if (!applies
        || head == null
        || !metadata.propertyAsBoolean(
            TableProperties.MANIFEST_MERGE_ENABLED,
            TableProperties.MANIFEST_MERGE_ENABLED_DEFAULT)) {
      return;
    }
    int enough =
        metadata.propertyAsInt(
            TableProperties.MANIFEST_MIN_MERGE_COUNT,
            TableProperties.MANIFEST_MIN_MERGE_COUNT_DEFAULT);
    List<ManifestFile> due;
    try {
      // The commit adds a manifest of its own.
      due =
          Stream.of(head.dataManifests(table.io()), head.deleteManifests(table.io()))
              .map(kind -> kind.stream().filter(manifest -> manifest.length() <= LARGEST).toList())
              .filter(small -> small.size() + 1 >= enough)
              .flatMap(List::stream)
              .toList();
    } catch (RuntimeException theCommitTriesAgainAndReports) {
      return;
    }
    Requests.forEach(due, this::fetch);
  }

  private void fetch(ManifestFile manifest) {
    if (held.containsKey(manifest.path()) || heldBytes.get() >= ROOM) {
      return;
    }
    try (InputStream in = table.io().newInputFile(manifest).newStream()) {
      byte[] bytes = in.readNBytes((int) manifest.length());
      // A table that was moved may understate the length.
      if (bytes.length == manifest.length() && in.read() < 0) {
        hold(manifest.path(), bytes);
      }
    } catch (IOException | RuntimeException ignored) {
      // The commit reads it again if it needs it, and reports the failure.
    }
  }

  private void hold(String location, byte[] bytes) {
    if (heldBytes.addAndGet(bytes.length) <= ROOM) {
      held.put(location, bytes);
    }
  }

  void clear() {
    held.clear();
    heldBytes.set(0);
  }

  /** Asks the table for its store each time, since a refresh may bring new credentials. */
  @SuppressWarnings("serial")
  private final class HoldingIo implements FileIO {
    @Override
    public InputFile newInputFile(ManifestFile manifest) {
      byte[] bytes = held.get(manifest.path());
      return bytes == null
          ? table.io().newInputFile(manifest)
          : new InMemoryInputFile(manifest.path(), bytes);
    }

    @Override
    public InputFile newInputFile(String location) {
      return table.io().newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
      return table.io().newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      return new HoldingOutput(table.io().newOutputFile(location));
    }

    @Override
    public void deleteFile(String location) {
      table.io().deleteFile(location);
    }

    @Override
    public Map<String, String> properties() {
      return table.io().properties();
    }
  }

  private final class HoldingOutput implements OutputFile {
    private final OutputFile file;

    HoldingOutput(OutputFile file) {
      this.file = file;
    }

    @Override
    public PositionOutputStream create() {
      return new HoldingStream(location(), file.create());
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return new HoldingStream(location(), file.createOrOverwrite());
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return file.toInputFile();
    }
  }

  private final class HoldingStream extends PositionOutputStream {
    private final String location;
    private final PositionOutputStream out;
    private final ByteArrayOutputStream copy = new ByteArrayOutputStream();
    private long written;

    HoldingStream(String location, PositionOutputStream out) {
      this.location = location;
      this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      written += length;
      if (written <= LARGEST) {
        copy.write(bytes, offset, length);
      }
    }

    @Override
    public long getPos() throws IOException {
      return out.getPos();
    }

    @Override
    public long storedLength() throws IOException {
      return out.storedLength();
    }

    @Override
    public void flush() throws IOException {
      out.flush();
    }

    @Override
    public void close() throws IOException {
      out.close();
      if (written <= LARGEST && !held.containsKey(location)) {
        hold(location, copy.toByteArray());
      }
    }
  }
}
