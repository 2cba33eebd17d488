package dev.dovetail.iceberg.internal.run;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.iceberg.internal.plan.Eligibility;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.plan.SizeGoal;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.read.DataFileOpener;
import dev.dovetail.iceberg.internal.read.FileConverter;
import dev.dovetail.iceberg.internal.read.TableReader;
import dev.dovetail.iceberg.internal.rewrite.ColumnNulling;
import dev.dovetail.iceberg.internal.store.TableFiles;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;

/** Looks into the files that a filter may match, to find those with values to expire. */
public final class ExpirySurvey {
  private final Table table;
  private final EngineOptions engine;
  private final Eligibility eligibility;
  private final TableShape shape;
  private final FileConverter converter;
  private final ColumnNulling nulling;
  private final Map<String, Long> rowsByFile = new HashMap<>();

  /** Reads footers and the filter's columns, and as little of the expired ones as will tell. */
  public ExpirySurvey(TableState start, FileEdit.Expire edit, EngineOptions engine)
      throws IOException {
    this.table = start.table();
    this.engine = engine;
    eligibility = new Eligibility(table);
    WriteOptions write = EditRun.writeOptions(start, edit);
    SizeGoal any = new SizeGoal(0, Long.MAX_VALUE, start.metadata().defaultSpecId(), true);
    shape = new TableShape(table, EditRun.spec(start, write, any, edit));
    converter = new FileConverter(new TableReader(table), write, engine);
    nulling = new ColumnNulling(shape, edit);
    List<FileScanTask> candidates = new ArrayList<>();
    start.scan(edit.files(start.metadata().schema()), edit.fieldIds(), candidates::add);
    candidates.removeIf(task -> !mayHaveValues(task.file(), edit.fieldIds()));
    try (GroupQueue<FileScanTask, Map.Entry<String, Long>> queue =
        new GroupQueue<>(
            candidates,
            2 * engine.threads() + 2,
            task -> Map.entry(task.file().location(), examine(task)))) {
      while (queue.hasNext()) {
        Map.Entry<String, Long> file = queue.next();
        rowsByFile.put(file.getKey(), file.getValue());
      }
    }
  }

  /** False if the manifest shows that all of the fields are null in every row. */
  public static boolean mayHaveValues(DataFile file, Set<Integer> fieldIds) {
    Map<Integer, Long> nulls = Objects.requireNonNullElse(file.nullValueCounts(), Map.of());
    Map<Integer, Long> values = Objects.requireNonNullElse(file.valueCounts(), Map.of());
    Long rows = file.recordCount();
    return !fieldIds.stream()
        .allMatch(id -> rows.equals(nulls.get(id)) && rows.equals(values.get(id)));
  }

  /** A file that cannot be looked into is taken to have values, and the rewrite reports it. */
  private long examine(FileScanTask task) throws IOException {
    if (eligibility.obstacle(task).isPresent()) {
      return task.file().recordCount();
    }
    try (DataFileOpener opener = new DataFileOpener(table, shape, converter, engine, false)) {
      ParquetFile file =
          opener.open(TableFiles.source(table.io(), task.file()), task, ParquetFile::open);
      return nulling.rowsToChange(file, shape.resolver().sources(file, task));
    } catch (UnsupportedParquetException e) {
      return task.file().recordCount();
    }
  }

  public boolean picks(FileScanTask task) {
    return matchingRows(task.file().location()) > 0;
  }

  public long matchingRows(String location) {
    return rowsByFile.getOrDefault(location, 0L);
  }

  /** Whether the file was looked into, and has no value in a matching row. */
  public boolean foundClean(String location) {
    return Objects.equals(rowsByFile.get(location), 0L);
  }
}
