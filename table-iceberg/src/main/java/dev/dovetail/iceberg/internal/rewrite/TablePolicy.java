package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.ColumnSource;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.InputPolicy.Opener;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.iceberg.internal.deletes.GroupDeletes;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.read.DataFileOpener;
import dev.dovetail.iceberg.internal.schema.TableColumn;
import dev.dovetail.iceberg.internal.store.TableFiles;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.jspecify.annotations.Nullable;

/** Admits a table's data files, with the values that Iceberg's readers would give their columns. */
final class TablePolicy implements InputPolicy {
  private final TableShape shape;
  private final Map<String, FileScanTask> tasks;
  private final DataFileOpener opener;
  private final GroupDeletes deletes;
  private final @Nullable ColumnNulling nulling;

  /** The tasks are keyed by the names of the group's source files. */
  TablePolicy(
      TableShape shape,
      Map<String, FileScanTask> tasks,
      DataFileOpener opener,
      GroupDeletes deletes,
      @Nullable ColumnNulling nulling) {
    this.nulling = nulling;
    this.opener = opener;
    this.deletes = deletes;
    this.shape = shape;
    this.tasks = tasks;
  }

  @Override
  public ParquetFile open(SourceFile file, Opener parquet) throws IOException {
    return opener.open(file, Objects.requireNonNull(tasks.get(file.name())), parquet);
  }

  @Override
  public boolean dropsColumns() {
    return nulling != null;
  }

  @Override
  public Admission admit(ParquetFile file) throws IOException {
    FileScanTask task = Objects.requireNonNull(tasks.get(file.file().name()));
    DataFile entry = task.file();
    if (file.footer().rowCount() != entry.recordCount()) {
      throw TableFiles.miscounted(entry, file.footer().rowCount());
    }
    List<ColumnSource> sources = shape.resolver().sources(file, task);
    return new Admission.Rewrite(
        shape,
        nulling == null ? sources : nulling.apply(file, sources),
        nanFreeColumns(entry, sources),
        deletes.of(entry));
  }

  /** Parquet footers seldom say, so without the manifest the engine would decode to count. */
  private Set<Integer> nanFreeColumns(DataFile entry, List<ColumnSource> sources) {
    Map<Integer, Long> counts = Objects.requireNonNullElse(entry.nanValueCounts(), Map.of());
    Set<Integer> nanFree = new HashSet<>();
    for (TableColumn column : shape.columns()) {
      if (column.parquet().order().isFloating()
          && sources.get(column.parquet().index()) instanceof ColumnSource.Stored stored
          && Objects.equals(counts.get(column.id()), 0L)) {
        nanFree.add(stored.column());
      }
    }
    return nanFree;
  }
}
