package dev.dovetail.iceberg.inspect;

import dev.dovetail.engine.inspect.LayoutTally;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Field;
import dev.dovetail.iceberg.internal.schema.FieldIds;
import dev.dovetail.iceberg.internal.schema.SchemaHistory;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Says which field of the table a file's column stores, whatever it was called at the time. */
final class FieldKeys {
  private static final String DROPPED = " (dropped)";

  private final Schema current;
  private final List<Schema> newestFirst;
  private final @Nullable NameMapping mapping;

  FieldKeys(Table table) {
    current = MetadataColumns.schemaWithRowLineage(table.schema());
    newestFirst =
        table.schemas().values().stream()
            .sorted(Comparator.comparingInt(Schema::schemaId).reversed())
            .toList();
    mapping = SchemaHistory.nameMapping(table);
  }

  /** A file's columns, with ids from the name mapping if it has none of its own. */
  List<Column> columns(dev.dovetail.format.schema.Schema file) {
    return (mapping == null || FieldIds.anyIn(file.fields())
            ? file
            : FieldIds.byName(file, mapping))
        .columns();
  }

  List<LayoutTally.ColumnKey> of(dev.dovetail.format.schema.Schema file) {
    return columns(file).stream().map(this::keyOf).toList();
  }

  private LayoutTally.ColumnKey keyOf(Column column) {
    Integer id = idOf(column);
    if (id == null) {
      return LayoutTally.ColumnKey.of(column);
    }
    Types.NestedField field = current.findField(id);
    if (field != null) {
      // Iceberg's Java reader would miss rows by some UUID bounds, so a rewrite leaves them out.
      boolean needsBounds =
          field.type().isPrimitiveType() && field.type().typeId() != Type.TypeID.UUID;
      return new LayoutTally.ColumnKey(
          List.of(current.findColumnName(id)), field.type().toString(), id, needsBounds);
    }
    for (Schema old : newestFirst) {
      if (old.findField(id) != null) {
        return new LayoutTally.ColumnKey(
            List.of(old.findColumnName(id) + DROPPED), old.findType(id).toString(), id, false);
      }
    }
    return new LayoutTally.ColumnKey(
        List.of(column + DROPPED), LayoutTally.ColumnKey.of(column).type(), id, false);
  }

  boolean isDropped(Column column) {
    Integer id = idOf(column);
    return id != null && current.findField(id) == null;
  }

  /** The leaves of a variant have no ids, and count as the variant. */
  @Nullable Integer idOf(Column column) {
    return column.path().stream()
        .map(Field::id)
        .filter(Objects::nonNull)
        .reduce((outer, inner) -> inner)
        .orElse(null);
  }
}
