package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.write.ColumnOptions;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.types.Type;

/**
 * One leaf of the table's schema, as Iceberg and as Parquet see it.
 *
 * @param id the field's id, which the two leaves of a variant share
 * @param name the full name that table properties use
 */
public record TableColumn(
    int id,
    String name,
    Type type,
    Column parquet,
    MetricsModes.MetricsMode metricsMode,
    ColumnOptions options) {}
