package dev.dovetail.iceberg.usage;

import dev.dovetail.engine.inspect.ColumnSummary;
import dev.dovetail.engine.inspect.Finding;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.iceberg.inspect.TableInspection;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of each column, beside how often the table's {@link ScanLog} shows it to be used. A
 * column without reads may still be read by engines that do not report.
 *
 * @param columns the leaves of the schema in its order, and then dropped ones that files still hold
 * @param otherFiles data files whose bytes are not counted, since they have no Parquet footer
 */
public record ColumnUsage(List<Column> columns, Coverage log, long otherFiles) {
  /**
   * One leaf column.
   *
   * @param reads the scans that projected it or filtered on it
   * @param equalityFilters those of {@code filters} that compared it by {@code =} or {@code IN}
   * @param rangeFilters those that compared it by order or prefix
   */
  public record Column(
      int fieldId,
      String name,
      String type,
      boolean dropped,
      long bytes,
      long reads,
      long filters,
      long equalityFilters,
      long rangeFilters,
      @Nullable Instant lastRead) {}

  /**
   * What the counts rest on.
   *
   * @param engines scans by engine and version
   * @param scansOfEveryColumn as {@code SELECT *} and a copy-on-write {@code UPDATE} make them
   * @param missedScans those that reporters say they had to drop
   * @param unreadable why files of the log were passed over
   */
  public record Coverage(
      String folder,
      long scans,
      @Nullable Instant first,
      @Nullable Instant last,
      SortedMap<String, Long> engines,
      long scansOfEveryColumn,
      long missedScans,
      List<String> unreadable) {}

  /** Reads the whole log, and the footers of the current snapshot's files. */
  public static ColumnUsage of(Table table) throws IOException {
    return of(table, Instant.MIN);
  }

  /** Counts only the scans from this time on. */
  public static ColumnUsage of(Table table, Instant since) throws IOException {
    return of(table, TableInspection.of(table).layout(), since);
  }

  static ColumnUsage of(Table table, Inspection layout, Instant since) throws IOException {
    Schema schema = table.schema();
    Map<Integer, Long> bytes = new HashMap<>();
    Map<Integer, ColumnSummary> dropped = new TreeMap<>();
    for (ColumnSummary stored : layout.columns()) {
      Integer id = stored.fieldId();
      if (id != null && !MetadataColumns.isMetadataColumn(id)) {
        bytes.merge(id, stored.bytes(), Long::sum);
        if (schema.findField(id) == null) {
          dropped.put(id, stored);
        }
      }
    }
    List<Types.NestedField> leaves = new ArrayList<>();
    schema.columns().forEach(field -> leaves.addAll(leavesOf(field)));
    ScanTally scans =
        ScanTally.read(table, leaves.stream().map(Types.NestedField::fieldId).toList(), since);
    List<Column> columns = new ArrayList<>();
    for (Types.NestedField leaf : leaves) {
      int id = leaf.fieldId();
      columns.add(
          scans.column(
              id,
              schema.findColumnName(id),
              leaf.type().toString(),
              false,
              bytes.getOrDefault(id, 0L)));
    }
    dropped.forEach(
        (id, stored) ->
            columns.add(
                scans.column(id, stored.name(), stored.type(), true, bytes.getOrDefault(id, 0L))));
    long unreadable =
        layout.findings().stream()
            .filter(found -> found.kind() == Finding.Kind.UNREADABLE_FILE)
            .count();
    return new ColumnUsage(columns, scans.coverage(), layout.skipped().size() + unreadable);
  }

  static List<Types.NestedField> leavesOf(Types.NestedField field) {
    return field.type().isNestedType()
        ? field.type().asNestedType().fields().stream()
            .flatMap(child -> leavesOf(child).stream())
            .toList()
        : List.of(field);
  }

  public long bytes() {
    return columns.stream().mapToLong(Column::bytes).sum();
  }

  /** From 0 to 1. */
  public double share(long part) {
    return part == 0 ? 0 : (double) part / bytes();
  }
}
