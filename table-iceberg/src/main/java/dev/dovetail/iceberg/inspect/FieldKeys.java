package dev.dovetail.iceberg.inspect;

import dev.dovetail.engine.inspect.LayoutTally;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.Repetition;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Says which field of the table a file's column stores, whatever it was called at the time. */
final class FieldKeys {
  private static final String DROPPED = " (dropped)";

  private final Schema current;
  private final List<Schema> newestFirst;
  private final @Nullable MappedFields mapping;

  FieldKeys(Table table) {
    current = MetadataColumns.schemaWithRowLineage(table.schema());
    newestFirst =
        table.schemas().values().stream()
            .sorted(Comparator.comparingInt(Schema::schemaId).reversed())
            .toList();
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    mapping = json == null ? null : NameMappingParser.fromJson(json).asMappedFields();
  }

  LayoutTally.ColumnKey of(Column column) {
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
        .orElseGet(() -> mappedId(column));
  }

  /** A mapping has no level for the repeated group of a list or map, and one name for elements. */
  private @Nullable Integer mappedId(Column column) {
    MappedFields level = mapping;
    Integer id = null;
    for (Field field : column.path()) {
      if (level == null) {
        return null;
      }
      id = level.id(field.name());
      if (id == null && field.repetition() == Repetition.REPEATED && field instanceof Field.Group) {
        continue;
      }
      id = id != null ? id : level.id("element");
      if (id == null) {
        return null;
      }
      level = level.field(id).nestedMapping();
    }
    return id;
  }
}
