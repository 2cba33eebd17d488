package dev.dovetail.iceberg.internal.deletes;

import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.iceberg.internal.read.KeyFiles;
import dev.dovetail.iceberg.internal.schema.ColumnResolver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;

/**
 * Finds the rows that equality deletes on one set of key columns remove. All delete files share one
 * index, against which each data file's key columns are read once. Deletes that do not fit in
 * memory are taken in several rounds.
 */
final class EqualityDeletes {
  /** An index's arrays are copied as they grow, and files are read beside it. */
  private static final int MEMORY_PER_INDEX_BYTE = 3;

  private static final int BYTES_PER_KEY = 64;
  private static final int DECODED_BYTES_PER_STORED_BYTE = 8;

  /** A data file, and the numbers of the delete files that apply to it. */
  private record Probe(FileScanTask task, BitSet applying) {}

  private final RewriteEngine engine;
  private final KeyFiles files;
  private final ColumnResolver keyColumns;
  private final BiConsumer<String, RowSet> found;
  private final List<DeleteFile> deletes;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<Probe> probes = new ArrayList<>();
  private DeletedKeys index = new DeletedKeys();

  /**
   * @param found gets a data file's location and deleted rows, maybe in several parts
   */
  EqualityDeletes(
      RewriteEngine engine,
      KeyFiles files,
      ColumnResolver keyColumns,
      Collection<DeleteFile> deletes,
      BiConsumer<String, RowSet> found) {
    this.engine = engine;
    this.files = files;
    this.keyColumns = keyColumns;
    this.found = found;
    this.deletes =
        deletes.stream()
            .sorted(
                Comparator.comparing(
                    DeleteFile::dataSequenceNumber, Comparator.nullsFirst(Long::compare)))
            .toList();
    this.deletes.forEach(file -> numbers.put(file.location(), numbers.size()));
  }

  void applyTo(List<FileScanTask> tasks) throws IOException {
    for (FileScanTask task : tasks) {
      BitSet applying = new BitSet();
      for (DeleteFile file : task.deletes()) {
        Integer number = numbers.get(file.location());
        if (number != null) {
          applying.set(number);
        }
      }
      probes.add(new Probe(task, applying));
    }
    long limit = engine.memory() / MEMORY_PER_INDEX_BYTE;
    long expected = 0;
    for (DeleteFile file : deletes) {
      expected +=
          BYTES_PER_KEY * file.recordCount()
              + DECODED_BYTES_PER_STORED_BYTE * file.fileSizeInBytes();
    }
    RewriteEngine.Reservation memory = engine.reserve(MEMORY_PER_INDEX_BYTE * expected);
    try (memory) {
      engine.readAhead(
          deletes,
          files::source,
          file -> files.open(file, keyColumns),
          (file, open) -> load(open, Objects.requireNonNull(numbers.get(file.location())), limit));
      probeAll();
    }
  }

  private void load(KeyFiles.Open file, int number, long limit) throws IOException {
    RowKeys rows = new RowKeys();
    file.scan(
        (firstRow, columns) -> {
          rows.of(columns);
          for (int row = 0; row < rows.rowCount(); row++) {
            index.add(rows.keys(), rows.keyOf(row), number);
            if (index.memory() > limit) {
              probeAll();
            }
          }
        });
  }

  /** Applies the keys that are in the index, and empties it. */
  private void probeAll() throws IOException {
    DeletedKeys keys = index;
    index = new DeletedKeys();
    engine.readAhead(
        probes.stream().filter(probe -> keys.hasKeysOfAny(probe.applying)).toList(),
        probe -> files.source(probe.task.file()),
        probe -> probe(probe, keys),
        (probe, rows) -> found.accept(probe.task.file().location(), rows));
  }

  private RowSet probe(Probe probe, DeletedKeys keys) throws IOException {
    RowSet.Builder deleted = RowSet.builder();
    RowKeys rows = new RowKeys();
    KeyFiles.Open file;
    try {
      file = files.open(probe.task, keyColumns);
    } catch (UnsupportedParquetException willBeSkipped) {
      return RowSet.EMPTY;
    }
    file.scan(
        (firstRow, columns) -> keys.findRows(rows.of(columns), firstRow, probe.applying, deleted));
    return deleted.build();
  }
}
