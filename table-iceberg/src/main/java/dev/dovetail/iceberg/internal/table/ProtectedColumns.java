package dev.dovetail.iceberg.internal.table;

import dev.dovetail.format.order.KeyName;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.iceberg.SortPolicy;
import dev.dovetail.iceberg.internal.store.Requests;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The columns of a table whose values may not be replaced by nulls, each with the reason. */
public final class ProtectedColumns {
  private final Schema schema;
  private final Map<Integer, Integer> parents;
  private final Map<Integer, String> roles = new LinkedHashMap<>();

  /** Reads the manifests of the branch's delete files. */
  public ProtectedColumns(TableState state) throws IOException {
    TableMetadata table = state.metadata();
    schema = table.schema();
    parents = TypeUtil.indexParents(schema.asStruct());
    schema.identifierFieldIds().forEach(id -> roles.put(id, "identifies rows"));
    for (PartitionField field : table.spec().fields()) {
      if (!field.transform().isVoid()) {
        roles.putIfAbsent(field.sourceId(), "partitions the table");
      }
    }
    table.sortOrder().fields().forEach(key -> roles.putIfAbsent(key.sourceId(), "sorts the table"));
    policyKeys(state).forEach(id -> roles.putIfAbsent(id, "is a key of " + SortPolicy.KEY));
    equalityKeys(state).forEach(id -> roles.putIfAbsent(id, "is a key of equality deletes"));
  }

  /** The columns of the table's sort policy. One that no longer fits the table has none. */
  public static List<Integer> policyKeys(TableState state) {
    String order = state.metadata().properties().get(SortPolicy.KEY);
    try {
      return order == null
          ? List.of()
          : RowOrder.parse(SortPolicy.toStored(state.table(), order)).keys().stream()
              .map(key -> ((KeyName.Id) key.column()).fieldId())
              .toList();
    } catch (IllegalArgumentException unusable) {
      return List.of();
    }
  }

  private static Set<Integer> equalityKeys(TableState state) throws IOException {
    Set<Integer> keys = new ConcurrentSkipListSet<>();
    Snapshot head = state.head();
    FileIO io = state.table().io();
    Requests.forEach(
        head == null ? List.<ManifestFile>of() : head.deleteManifests(io),
        manifest -> {
          try (ManifestReader<DeleteFile> entries =
              ManifestFiles.readDeleteManifest(manifest, io, state.metadata().specsById())) {
            for (DeleteFile delete : entries) {
              if (delete.content() == FileContent.EQUALITY_DELETES) {
                keys.addAll(delete.equalityFieldIds());
              }
            }
          }
        });
    return keys;
  }

  /** Throws an {@link IllegalArgumentException} for the first field that is protected. */
  public void refuse(Collection<Integer> fieldIds) {
    for (int id : fieldIds) {
      Optional<String> reason = reason(id);
      if (reason.isPresent()) {
        String name = Objects.requireNonNullElse(schema.findColumnName(id), "#" + id);
        throw new IllegalArgumentException("cannot expire " + name + ": " + reason.get());
      }
    }
  }

  public Optional<String> reason(int fieldId) {
    Types.NestedField field = schema.findField(fieldId);
    if (field == null) {
      return Optional.of("it has been dropped");
    }
    for (Map.Entry<Integer, String> role : roles.entrySet()) {
      if (role.getKey() == fieldId) {
        return Optional.of("it " + role.getValue());
      }
      if (lineage(role.getKey()).contains(fieldId)) {
        return Optional.of(
            "its field " + schema.findColumnName(role.getKey()) + " " + role.getValue());
      }
    }
    for (int id : lineage(fieldId)) {
      Integer parent = parents.get(id);
      if (parent != null
          && schema.findType(parent) instanceof Types.MapType map
          && map.keyId() == id) {
        return Optional.of("it is part of a map's key");
      }
    }
    return field.isRequired()
        ? Optional.of("it is required; make it optional first")
        : Optional.empty();
  }

  /** A field and those that it lies in. */
  private List<Integer> lineage(int fieldId) {
    return Stream.iterate(fieldId, Objects::nonNull, parents::get).toList();
  }
}
