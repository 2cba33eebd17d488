package dev.dovetail.iceberg.internal.verify;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.iceberg.internal.read.TableReader;
import dev.dovetail.iceberg.internal.schema.SchemaHistory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;

/**
 * Finds a file's deleted rows with Iceberg's own delete filter, to check a rewrite that used none
 * of its code. That filter holds equality deletes in memory, so it gets a few files at a time.
 */
final class DeletedPositions {
  /** A rough size of one key among Iceberg's boxed values and hash entries. */
  private static final int BYTES_PER_KEY = 400;

  private final Table table;
  private final TableReader reader;
  private final long keysPerPass;
  private final Map<String, Object> cache = new ConcurrentHashMap<>();
  private final AtomicLong cacheRoom;

  DeletedPositions(Table table, TableReader reader, EngineOptions options) {
    this.table = table;
    this.reader = reader;
    this.keysPerPass = options.memory() / 2 / options.threads() / BYTES_PER_KEY;
    this.cacheRoom = new AtomicLong(options.memory() / 16);
  }

  RowSet of(FileScanTask task) throws IOException {
    RowSet.Builder deleted = RowSet.builder();
    List<DeleteFile> positions = new ArrayList<>();
    List<DeleteFile> pass = new ArrayList<>();
    long keys = 0;
    for (DeleteFile file : task.deletes()) {
      if (file.content() != FileContent.EQUALITY_DELETES) {
        positions.add(file);
        continue;
      }
      if (!pass.isEmpty()
          && (keys + file.recordCount() > keysPerPass
              || !file.equalityFieldIds().equals(pass.get(0).equalityFieldIds()))) {
        addEqual(task, pass, deleted);
        pass = new ArrayList<>();
        keys = 0;
      }
      pass.add(file);
      keys += file.recordCount();
    }
    if (!pass.isEmpty()) {
      addEqual(task, pass, deleted);
    }
    if (!positions.isEmpty()) {
      long rows = task.file().recordCount();
      new CachingLoader()
          .loadPositionDeletes(positions, task.file().location())
          .forEach(
              position -> {
                if (position < rows) {
                  deleted.add(position);
                }
              });
    }
    return deleted.build();
  }

  private void addEqual(FileScanTask task, List<DeleteFile> files, RowSet.Builder deleted)
      throws IOException {
    Schema keys = SchemaHistory.including(table, new Schema(), files.get(0).equalityFieldIds());
    Predicate<Record> stays = new Filter(task, files, keys).eqDeletedRowFilter();
    try (CloseableIterable<Record> rows =
        reader.read(task.file(), keys, TableReader.constants(task))) {
      long position = 0;
      for (Record row : rows) {
        if (!stays.test(row)) {
          deleted.add(position);
        }
        position++;
      }
    }
  }

  private final class Filter extends DeleteFilter<Record> {
    private final InternalRecordWrapper wrapper;

    Filter(FileScanTask task, List<DeleteFile> files, Schema keys) {
      super(task.file().location(), files, keys, keys);
      wrapper = new InternalRecordWrapper(keys.asStruct());
    }

    @Override
    protected StructLike asStructLike(Record row) {
      return wrapper.wrap(row);
    }

    @Override
    protected InputFile getInputFile(String location) {
      return table.io().newInputFile(location);
    }

    @Override
    protected DeleteLoader newDeleteLoader() {
      return new CachingLoader();
    }
  }

  /** One delete file can apply to thousands of data files, so the first ones read are kept. */
  private final class CachingLoader extends BaseDeleteLoader {
    CachingLoader() {
      super(reader::locate);
    }

    @Override
    protected boolean canCache(long size) {
      return true;
    }

    @Override
    @SuppressWarnings("unchecked") // A location is always loaded in the same way.
    protected <V> V getOrLoad(String location, Supplier<V> load, long size) {
      V value = (V) cache.get(location);
      if (value == null) {
        value = load.get();
        if (cacheRoom.addAndGet(-size) >= 0) {
          cache.put(location, value);
        }
      }
      return value;
    }
  }
}
