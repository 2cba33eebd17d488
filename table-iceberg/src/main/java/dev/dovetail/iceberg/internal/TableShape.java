package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.OutputShape;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.write.ColumnOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** The form of new data files: the table's schema and partition spec when the plan was made. */
public final class TableShape implements OutputShape, OutputShape.FooterKeys {
  private final org.apache.iceberg.Schema tableSchema;
  private final PartitionSpec spec;
  private final Schema schema;
  private final List<TableColumn> columns = new ArrayList<>();

  public TableShape(Table table, RewriteSpec rewrite) {
    tableSchema = rewrite.schema();
    spec = Objects.requireNonNull(table.specs().get(rewrite.outputSpecId()));
    schema = ParquetSchemas.convert(tableSchema);
    WriteProperties properties = new WriteProperties(table.properties());
    MetricsConfig metrics = MetricsConfig.forTable(table);
    for (Column column : schema.columns()) {
      int id = Objects.requireNonNull(column.leaf().id());
      String name = tableSchema.findColumnName(id);
      MetricsModes.MetricsMode mode = metrics.columnMode(name);
      boolean measured = !column.isRepeated() && !(mode instanceof MetricsModes.None);
      columns.add(
          new TableColumn(
              id,
              name,
              tableSchema.findType(id),
              column,
              mode,
              properties.columnOptions(name, measured)));
    }
  }

  org.apache.iceberg.Schema tableSchema() {
    return tableSchema;
  }

  PartitionSpec spec() {
    return spec;
  }

  List<TableColumn> columns() {
    return columns;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public ColumnOptions options(Column column) {
    return columns.get(column.index()).options();
  }

  @Override
  public FooterKeys newFooterKeys() {
    return this;
  }

  /** The table says what the values mean, so the inputs' keys are dropped, as by a full rewrite. */
  @Override
  public void add(Footer input) {}

  @Override
  public Map<String, @Nullable String> finish(long rowCount) {
    return Map.of("iceberg.schema", SchemaParser.toJson(tableSchema));
  }
}
