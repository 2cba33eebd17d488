package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.engine.OutputShape;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.iceberg.internal.schema.ColumnResolver;
import dev.dovetail.iceberg.internal.schema.TableColumn;
import dev.dovetail.iceberg.internal.table.WriteProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.jspecify.annotations.Nullable;

/** The form of new data files: the table's schema and partition spec when the plan was made. */
public final class TableShape implements OutputShape, OutputShape.FooterKeys {
  private final org.apache.iceberg.Schema tableSchema;
  private final PartitionSpec spec;
  private final ColumnResolver resolver;
  private final List<TableColumn> columns = new ArrayList<>();

  public TableShape(Table table, RewriteSpec rewrite) {
    tableSchema = withLineage(table, rewrite.schema());
    spec = Objects.requireNonNull(table.specs().get(rewrite.outputSpecId()));
    resolver = new ColumnResolver(table, tableSchema);
    WriteProperties properties = new WriteProperties(table.properties());
    MetricsConfig metrics = MetricsConfig.forTable(table);
    for (Column column : resolver.columns()) {
      int id = ColumnResolver.fieldId(column);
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

  /** From format version 3, rows that move must take their lineage with them. */
  static org.apache.iceberg.Schema withLineage(Table table, org.apache.iceberg.Schema schema) {
    return TableUtil.supportsRowLineage(table)
        ? MetadataColumns.schemaWithRowLineage(schema)
        : schema;
  }

  public ColumnResolver resolver() {
    return resolver;
  }

  /** The fields of the new files, which end with the lineage columns if the table has them. */
  public org.apache.iceberg.Schema tableSchema() {
    return tableSchema;
  }

  public PartitionSpec spec() {
    return spec;
  }

  public List<TableColumn> columns() {
    return columns;
  }

  @Override
  public Schema schema() {
    return resolver.schema();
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
