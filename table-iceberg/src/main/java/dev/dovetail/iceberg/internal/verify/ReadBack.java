package dev.dovetail.iceberg.internal.verify;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.VerificationException;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.engine.internal.Tasks;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.iceberg.internal.read.TableReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Compares the live rows of two sets of a table's files through Iceberg's own reader, in any order.
 * It holds no rows, so the sets may be of any size.
 */
public final class ReadBack {
  /** Iceberg's reader holds a whole row group. */
  private static final long MEMORY_PER_READER =
      TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT;

  /** The live rows on each side, and how they differ if they do. */
  public record Outcome(long rowsBefore, long rowsAfter, @Nullable String difference) {}

  private final Schema schema;
  private final TableReader reader;
  private final DeletedPositions deletes;
  private final int threads;

  /** Shared by the groups that are checked at once. */
  private final Semaphore readers;

  /** The schema has the lineage columns, at its end, if they are to be compared. */
  public ReadBack(Table table, Schema schema, EngineOptions options) {

    this.schema = schema;
    this.reader = new TableReader(table);
    this.deletes = new DeletedPositions(table, reader, options);
    this.threads =
        (int) Math.max(1, Math.min(options.threads(), options.memory() / MEMORY_PER_READER));
    this.readers = new Semaphore(threads);
  }

  /** Checks a group's new files before their commit. */
  public void requireSameRows(List<FileScanTask> replaced, List<DataFile> added)
      throws IOException {
    List<FileScanTask> after = added.stream().map(reader::uncommitted).toList();
    String difference =
        compare(replaced, after, TableReader.UNCOMMITTED, ProgressListener.NONE).difference();
    if (difference != null) {
      throw new VerificationException(
          "in the files that replace "
              + replaced.get(0).file().location()
              + " and its group, "
              + difference);
    }
  }

  /**
   * Reads both sides.
   *
   * @param firstNewRowId ids from here on were given by the rewrite's own commit, to rows without
   */
  public Outcome compare(
      List<FileScanTask> before,
      List<FileScanTask> after,
      long firstNewRowId,
      ProgressListener progress)
      throws IOException {
    RowsDigest expected = new RowsDigest(schema);
    RowsDigest actual = new RowsDigest(schema);
    List<Callable<@Nullable Void>> reads = new ArrayList<>();
    splits(after).forEach(task -> reads.add(() -> read(task, firstNewRowId, actual, progress)));
    splits(before).forEach(task -> reads.add(() -> read(task, firstNewRowId, expected, progress)));
    ExecutorService pool = Tasks.newPool("verify", threads);
    try {
      for (Future<@Nullable Void> read : reads.stream().map(pool::submit).toList()) {
        Tasks.await(read);
      }
    } finally {
      pool.shutdownNow();
    }
    return new Outcome(expected.rows(), actual.rows(), expected.differenceTo(actual).orElse(null));
  }

  /**
   * Row groups are read side by side, which also shows that no split loses or repeats rows. A file
   * with deletes stays whole, as its rows are counted to find them.
   */
  private static List<FileScanTask> splits(List<FileScanTask> tasks) {
    List<FileScanTask> splits = new ArrayList<>();
    for (FileScanTask task : tasks) {
      List<Long> offsets = task.file().splitOffsets();
      if (task.deletes().isEmpty() && offsets != null && offsets.size() > 1) {
        task.split(task.length()).forEach(splits::add);
      } else {
        splits.add(task);
      }
    }
    return splits;
  }

  private @Nullable Void read(
      FileScanTask task, long firstNewRowId, RowsDigest total, ProgressListener progress)
      throws IOException, InterruptedException {
    RowsDigest digest = new RowsDigest(schema);
    readers.acquire();
    try (CloseableIterable<Record> rows = reader.read(task, schema, firstNewRowId)) {
      RowSet deleted = deletes.of(task);
      Predicate<Record> inItsPartition = partitionCheck(task);
      long position = 0;
      for (Record row : rows) {
        Interrupts.check();
        if (!deleted.contains(position++)) {
          digest.add(row, inItsPartition.test(row));
        }
      }
    } catch (RuntimeException e) {
      throw new IOException(
          task.file().location() + ": Iceberg's reader could not check it: " + e.getMessage(), e);
    } finally {
      readers.release();
    }
    total.addAll(digest);
    progress.advance(task.length());
    return null;
  }

  /** Whether a row's values give its file's partition. Nothing at a commit checks that. */
  private Predicate<Record> partitionCheck(FileScanTask task) {
    InternalRecordWrapper wrapper = new InternalRecordWrapper(schema.asStruct());
    Predicate<Record> all = row -> true;
    List<PartitionField> fields = task.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      Transform<?, ?> transform = fields.get(i).transform();
      Type source = schema.findType(fields.get(i).sourceId());
      if (source != null
          && !transform.isIdentity()
          && !transform.isVoid()
          && !(transform instanceof UnknownTransform)) {
        Accessor<StructLike> column = schema.accessorForField(fields.get(i).sourceId());
        Function<Object, ?> apply = bind(transform, source);
        Object expected = task.file().partition().get(i, Object.class);
        all = all.and(row -> Objects.equals(apply.apply(column.get(wrapper.wrap(row))), expected));
      }
    }
    return all;
  }

  @SuppressWarnings("unchecked") // The transform was checked against this type with its spec.
  private static Function<Object, ?> bind(Transform<?, ?> transform, Type source) {
    return ((Transform<Object, ?>) transform).bind(source);
  }
}
