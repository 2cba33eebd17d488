package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.ColumnSource;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.types.Conversions;
import org.jspecify.annotations.Nullable;

/** Admits a data file if its footer shows that copying its values keeps what the table reads. */
final class TablePolicy implements InputPolicy {
  private final TableShape shape;
  private final Map<String, FileScanTask> tasks;
  private final Map<Schema, ColumnMatch> matches = new ConcurrentHashMap<>();

  /** The tasks are keyed by the names of the group's source files. */
  TablePolicy(TableShape shape, Map<String, FileScanTask> tasks) {
    this.shape = shape;
    this.tasks = tasks;
  }

  @Override
  public Admission admit(ParquetFile file) throws IOException {
    DataFile entry = Objects.requireNonNull(tasks.get(file.file().name())).file();
    Footer footer = file.footer();
    if (footer.rowCount() != entry.recordCount()) {
      throw new IOException(
          entry.location()
              + ": the file holds "
              + footer.rowCount()
              + " rows, but the table's manifest says "
              + entry.recordCount());
    }
    ColumnMatch match =
        matches.computeIfAbsent(footer.schema(), schema -> ColumnMatch.of(shape.columns(), schema));
    if (match instanceof ColumnMatch.Mismatch mismatch) {
      return new Admission.Skip(mismatch.reason());
    }
    List<ColumnSource> sources = new ArrayList<>();
    Set<Integer> nanFree = new HashSet<>();
    for (TableColumn column : shape.columns()) {
      Column stored = ((ColumnMatch.Found) match).columns().get(column.parquet().index());
      sources.add(new ColumnSource.Stored(stored.index()));
      if (stored.order().isFloating() && hasNoNan(entry, column.id())) {
        nanFree.add(stored.index());
      }
      if (!agreesWithPartition(entry, footer, column, stored)) {
        return new Admission.Skip(
            "its statistics do not show that the column "
                + column.name()
                + " holds only the partition's value");
      }
    }
    return new Admission.Rewrite(shape, sources, nanFree);
  }

  /**
   * Readers take an identity column from the partition, but prune by the stored values. If those
   * differ, new statistics of them would hide rows.
   */
  private boolean agreesWithPartition(
      DataFile entry, Footer footer, TableColumn column, Column stored) {
    List<PartitionField> fields = shape.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).sourceId() != column.id() || !fields.get(i).transform().isIdentity()) {
        continue;
      }
      ByteBuffer value =
          Conversions.toByteBuffer(
              column.type(), entry.partition().get(i, column.type().typeId().javaClass()));
      if (value != null && stored.order().isFloating() && !hasNoNan(entry, column.id())) {
        return false;
      }
      for (RowGroup group : footer.rowGroups()) {
        if (group.rowCount() > 0 && !holdsOnly(group.chunks().get(stored.index()), stored, value)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Parquet footers seldom say, so without the manifest the engine would decode to count. */
  private static boolean hasNoNan(DataFile entry, int fieldId) {
    return entry.nanValueCounts() != null
        && Objects.equals(entry.nanValueCounts().get(fieldId), 0L);
  }

  private static boolean holdsOnly(ChunkMetadata chunk, Column stored, @Nullable ByteBuffer value) {
    Statistics statistics = chunk.statistics();
    if (value == null) {
      return statistics.nullCount() == chunk.valueCount();
    }
    Bounds bounds = statistics.bounds();
    return (statistics.nullCount() == 0 || stored.maxDefinitionLevel() == 0)
        && bounds != null
        && value.equals(BoundBytes.of(stored, bounds.min()))
        && value.equals(BoundBytes.of(stored, bounds.max()));
  }
}
