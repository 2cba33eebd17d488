package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.Schema;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** Finds the files that engines read differently, where a rewrite would settle it for good. */
public final class ReaderDisputes {
  /** How each reason begins. */
  public static final String REASON = "readers disagree on its values: ";

  private ReaderDisputes() {}

  /** Without ids or a mapping, Java's readers go by position, and others by name or not at all. */
  static Optional<String> overPositions(Table table, Schema numbered) {
    return numbered.fields().stream()
        .filter(
            field ->
                field instanceof Field.Group
                    || !SchemaHistory.wasNamed(
                        table, Objects.requireNonNull(field.id()), field.name()))
        .findFirst()
        .map(
            field ->
                REASON
                    + "it has no field ids, and its column "
                    + field.name()
                    + " is nested or out of place; set the table property "
                    + TableProperties.DEFAULT_NAME_MAPPING);
  }

  /** Trino ignores letter case in a name mapping. Java's readers do not, and give nulls. */
  static Optional<String> overLetterCase(Schema file, NameMapping mapping, IntPredicate isWanted) {
    Set<Integer> found = fieldsById(FieldIds.byName(file, mapping)).keySet();
    return fieldsById(FieldIds.byNameInAnyCase(file, mapping)).entrySet().stream()
        .filter(field -> isWanted.test(field.getKey()) && !found.contains(field.getKey()))
        .findFirst()
        .map(field -> inOtherCase(field.getValue().name(), field.getKey()));
  }

  /** The same for an ORC or Avro file. */
  static Optional<String> overLetterCase(
      StoredNames file, NameMapping mapping, IntPredicate isWanted) {
    Set<Integer> found = new HashSet<>(file.ids());
    for (String path : file.pathsWithoutId()) {
      idOf(mapping.find(path)).ifPresent(found::add);
    }
    Map<String, MappedField> inAnyCase = FieldIds.byPathInAnyCase(mapping);
    return file.pathsWithoutId().stream()
        .flatMap(
            path ->
                idOf(inAnyCase.get(path))
                    .filter(id -> isWanted.test(id) && !found.contains(id))
                    .map(id -> inOtherCase(path, id))
                    .stream())
        .findFirst();
  }

  private static Optional<Integer> idOf(@Nullable MappedField field) {
    return Optional.ofNullable(field).map(MappedField::id);
  }

  private static String inOtherCase(String column, int fieldId) {
    return REASON
        + "its column "
        + column
        + " is in another letter case than in "
        + TableProperties.DEFAULT_NAME_MAPPING
        + "; add that spelling to the names of field "
        + fieldId
        + " there";
  }

  /** Java's readers take an unsigned integer's top bit for a sign, or fail. */
  static Optional<String> overSigns(Footer footer, Schema numbered, IntPredicate isWanted) {
    for (Column column : numbered.columns()) {
      Integer id = column.leaf().id();
      if (column.leaf().logicalType() instanceof LogicalType.Int type
          && !type.signed()
          && type.bits() >= Integer.SIZE
          && id != null
          && isWanted.test(id)
          && !footer.rowGroups().stream()
              .allMatch(group -> lacksTopBit(group.chunks().get(column.index()), column))) {
        return Optional.of(
            REASON
                + "its unsigned column "
                + column
                + " may hold 2^"
                + (type.bits() - 1)
                + " or more, which some read as negative");
      }
    }
    return Optional.empty();
  }

  /** Iceberg's reader gets the levels of such lists wrong, so it must not convert the file. */
  public static String overLegacyLists(String needForConversion) {
    return REASON + "Iceberg's reader misreads its two-level lists, and " + needForConversion;
  }

  /** Old writers order these numbers as signed, so both bounds count. */
  private static boolean lacksTopBit(ChunkMetadata chunk, Column column) {
    Bounds bounds = chunk.statistics().bounds();
    return bounds == null
        ? chunk.statistics().nullCount() == chunk.valueCount() || chunk.valueCount() == 0
        : Stream.of(bounds.min(), bounds.max())
            .allMatch(bound -> bound.length == column.width() && bound[bound.length - 1] >= 0);
  }

  private static Map<Integer, Field> fieldsById(Schema schema) {
    Map<Integer, Field> fields = new LinkedHashMap<>();
    for (Column column : schema.columns()) {
      for (Field field : column.path()) {
        Integer id = field.id();
        if (id != null) {
          fields.putIfAbsent(id, field);
        }
      }
    }
    return fields;
  }
}
