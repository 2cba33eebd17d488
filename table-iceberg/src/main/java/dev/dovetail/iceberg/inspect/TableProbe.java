package dev.dovetail.iceberg.inspect;

import dev.dovetail.engine.filter.Condition;
import dev.dovetail.engine.filter.FieldName;
import dev.dovetail.engine.inspect.Probe;
import dev.dovetail.engine.inspect.ProbeResult;
import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.iceberg.internal.filter.Filters;
import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.store.TableFiles;
import dev.dovetail.iceberg.internal.table.OwnScans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/**
 * Counts what a filter lets a reader of a table skip. Delete files are not counted.
 *
 * <pre>{@code
 * ProbeResult result = TableProbe.of(table.newScan(), "ss_item_sk = 4711");
 * }</pre>
 */
public final class TableProbe {
  private final Table table;
  private final Schema schema;
  private final FieldKeys keys;
  private final Probe probe;

  private TableProbe(TableScan scan, Condition filter) {
    this.table = scan.table();
    this.schema = scan.schema();
    this.keys = new FieldKeys(table);
    this.probe = new Probe(filter);
  }

  /**
   * Probes the files that a scan picks, such as those of a branch.
   *
   * @param filter a SQL predicate
   * @throws IllegalArgumentException if it is none, or does not fit the table
   */
  public static ProbeResult of(TableScan scan, String filter) throws IOException {
    Condition condition = Condition.parse(filter);
    Expression bound = Filters.bind(condition, scan.schema(), false);
    try {
      Set<String> listed =
          plan(scan.filter(bound)).stream()
              .map(task -> task.file().location())
              .collect(Collectors.toSet());
      TableProbe probe = new TableProbe(scan, condition);
      Requests.forEach(
          plan(scan), task -> probe.add(task, listed.contains(task.file().location())));
      return probe.probe.result();
    } catch (UncheckedIOException | NotFoundException e) {
      throw new IOException(scan.table().name() + ": " + e.getMessage(), e);
    }
  }

  private static List<FileScanTask> plan(TableScan scan) throws IOException {
    List<FileScanTask> all = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        OwnScans.mark(scan).planWith(Requests.pool()).planFiles()) {
      tasks.forEach(all::add);
    }
    return all;
  }

  private void add(FileScanTask task, boolean listed) throws IOException {
    if (task.file().format() != FileFormat.PARQUET || task.file().keyMetadata() != null) {
      probe.leaveOut();
      return;
    }
    try {
      ParquetFile file = ParquetFile.open(TableFiles.source(table.io(), task.file()));
      probe.add(file, listed, name -> find(name, file, task));
    } catch (InvalidParquetException | UnsupportedParquetException | NoSuchFileException e) {
      probe.leaveOut();
    }
  }

  private Probe.Source find(FieldName name, ParquetFile file, FileScanTask task) {
    Types.NestedField field = Filters.field(name, schema, false);
    List<Column> columns = keys.columns(file.footer().schema());
    // The manifests have judged partition values already.
    if (!field.type().isPrimitiveType()
        || task.spec().identitySourceIds().contains(field.fieldId())
        || columns.stream().allMatch(column -> keys.idOf(column) == null)) {
      return new Probe.Source.Unknown();
    }
    for (Column column : columns) {
      if (Objects.equals(keys.idOf(column), field.fieldId())) {
        return new Probe.Source.Stored(file.footer().schema().columns().get(column.index()));
      }
    }
    return field.initialDefault() == null
        ? new Probe.Source.Constant(null)
        : new Probe.Source.Unknown();
  }
}
