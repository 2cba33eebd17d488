package dev.dovetail.iceberg.internal.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What a table remembers of the columns that its older files have. */
public final class SchemaHistory {
  private SchemaHistory() {}

  public static @Nullable NameMapping nameMapping(Table table) {
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return json == null ? null : NameMappingParser.fromJson(json);
  }

  /** Whether the field ever had this name in any letter case, or neither was ever in use. */
  static boolean wasNamed(Table table, int fieldId, String name) {
    boolean known = false;
    for (Schema schema : table.schemas().values()) {
      String own = schema.findColumnName(fieldId);
      if (name.equalsIgnoreCase(own)) {
        return true;
      }
      known |= own != null || schema.findField(name) != null;
    }
    return !known;
  }

  /** A schema with the dropped fields added that a task's equality deletes compare. */
  public static Schema withDeleteKeys(Table table, Schema base, FileScanTask task) {
    Set<Integer> keys = new TreeSet<>();
    for (DeleteFile deletes : task.deletes()) {
      if (deletes.content() == FileContent.EQUALITY_DELETES) {
        keys.addAll(deletes.equalityFieldIds());
      }
    }
    return including(table, base, keys);
  }

  /**
   * A schema with fields added after its own, each as the table last had it. A dropped field is
   * optional, since later files lack it, and has its id in its name, since that may be taken.
   *
   * @param fieldIds of fields outside any list or map
   */
  public static Schema including(Table table, Schema base, Collection<Integer> fieldIds) {
    Schema result = base;
    for (int id : fieldIds) {
      if (result.findField(id) == null) {
        Schema holder = lastWith(table, id);
        Map<Integer, Integer> parents = TypeUtil.indexParents(holder.asStruct());
        List<NestedField> path = new ArrayList<>();
        for (Integer at = id; at != null; at = parents.get(at)) {
          NestedField current = table.schema().findField(at);
          path.add(0, current != null ? current : dropped(holder.findField(at)));
        }
        result = new Schema(add(result.columns(), path));
      }
    }
    return result;
  }

  private static Schema lastWith(Table table, int fieldId) {
    if (table.schema().findField(fieldId) != null) {
      return table.schema();
    }
    return table.schemas().values().stream()
        .filter(schema -> schema.findField(fieldId) != null)
        .max(Comparator.comparingInt(Schema::schemaId))
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "no schema of " + table.name() + " has a field with the id " + fieldId));
  }

  private static NestedField dropped(NestedField field) {
    return NestedField.from(field)
        .withName(field.name() + "_dropped_" + field.fieldId())
        .asOptional()
        .build();
  }

  private static List<NestedField> add(List<NestedField> fields, List<NestedField> path) {
    NestedField next = path.get(0);
    List<NestedField> result = new ArrayList<>(fields);
    int at = fields.stream().map(NestedField::fieldId).toList().indexOf(next.fieldId());
    if (path.size() > 1) {
      List<NestedField> children =
          at < 0 ? List.of() : fields.get(at).type().asStructType().fields();
      next =
          NestedField.from(at < 0 ? next : fields.get(at))
              .ofType(Types.StructType.of(add(children, path.subList(1, path.size()))))
              .build();
    }
    if (at < 0) {
      result.add(next);
    } else {
      result.set(at, next);
    }
    return result;
  }
}
