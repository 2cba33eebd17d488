package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.LogicalType.Simple;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;

/**
 * The Parquet schema that Iceberg's specification gives a table. Iceberg's own converter returns a
 * parquet-java type, which its Spark runtime relocates.
 */
public final class ParquetSchemas {
  private static final int INT32_DIGITS = 9;
  private static final int INT64_DIGITS = 18;

  private ParquetSchemas() {}

  /** Why no sound Parquet file has this schema, if none does. */
  public static Optional<String> obstacle(org.apache.iceberg.Schema schema) {
    List<Types.StructType> structs = new ArrayList<>(List.of(schema.asStruct()));
    for (Types.NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
      if (field.type().isStructType()) {
        structs.add(field.type().asStructType());
      } else if (field.type().isNestedType()
          && !field.type().asNestedType().fields().stream().allMatch(ParquetSchemas::isStored)) {
        return Optional.of(
            "the column "
                + field.name()
                + " holds the type unknown, which Parquet cannot store there");
      }
    }
    for (Types.StructType struct : structs) {
      if (struct.fields().stream().noneMatch(ParquetSchemas::isStored)) {
        return Optional.of("the table has a struct without fields, which Parquet cannot store");
      }
      Set<String> names = new HashSet<>();
      for (Types.NestedField field : struct.fields()) {
        if (!names.add(name(field))) {
          return Optional.of("two columns of the table would both be stored as " + name(field));
        }
      }
    }
    return Optional.empty();
  }

  public static Schema convert(org.apache.iceberg.Schema schema) {
    return new Schema("table", fields(schema.columns()));
  }

  private static List<Field> fields(List<Types.NestedField> fields) {
    return fields.stream().filter(ParquetSchemas::isStored).map(ParquetSchemas::field).toList();
  }

  private static boolean isStored(Types.NestedField field) {
    return field.type().typeId() != Type.TypeID.UNKNOWN;
  }

  private static Field field(Types.NestedField field) {
    return switch (field.type().typeId()) {
      case STRUCT -> group(field, Simple.NONE, children(field));
      case LIST -> group(field, Simple.LIST, repeated("list", field));
      case MAP -> group(field, Simple.MAP, repeated("key_value", field));
      case BOOLEAN -> leaf(field, Simple.NONE, PhysicalType.BOOLEAN);
      case INTEGER -> leaf(field, Simple.NONE, PhysicalType.INT32);
      case LONG -> leaf(field, Simple.NONE, PhysicalType.INT64);
      case FLOAT -> leaf(field, Simple.NONE, PhysicalType.FLOAT);
      case DOUBLE -> leaf(field, Simple.NONE, PhysicalType.DOUBLE);
      case DATE -> leaf(field, Simple.DATE, PhysicalType.INT32);
      case TIME ->
          leaf(field, new LogicalType.Time(LogicalType.Unit.MICROS, false), PhysicalType.INT64);
      case TIMESTAMP ->
          leaf(
              field,
              new LogicalType.Timestamp(
                  LogicalType.Unit.MICROS,
                  ((Types.TimestampType) field.type()).shouldAdjustToUTC()),
              PhysicalType.INT64);
      case STRING -> leaf(field, Simple.STRING, PhysicalType.BYTE_ARRAY);
      case BINARY -> leaf(field, Simple.NONE, PhysicalType.BYTE_ARRAY);
      case UUID -> fixed(field, Simple.UUID, 16);
      case FIXED -> fixed(field, Simple.NONE, ((Types.FixedType) field.type()).length());
      case DECIMAL -> decimal(field, (Types.DecimalType) field.type());
      case TIMESTAMP_NANO ->
          leaf(
              field,
              new LogicalType.Timestamp(
                  LogicalType.Unit.NANOS,
                  ((Types.TimestampNanoType) field.type()).shouldAdjustToUTC()),
              PhysicalType.INT64);
      case VARIANT ->
          group(
              field,
              new LogicalType.Variant(Variant.VARIANT_SPEC_VERSION),
              List.of(variantPart("metadata"), variantPart("value")));
      case GEOMETRY ->
          leaf(
              field,
              new LogicalType.Geometry(((Types.GeometryType) field.type()).crs()),
              PhysicalType.BYTE_ARRAY);
      case GEOGRAPHY -> geography(field, (Types.GeographyType) field.type());
      case UNKNOWN -> throw new IllegalArgumentException(field.name() + " is not stored");
    };
  }

  private static Field decimal(Types.NestedField field, Types.DecimalType type) {
    LogicalType logical = new LogicalType.Decimal(type.precision(), type.scale());
    if (type.precision() > INT64_DIGITS) {
      return fixed(field, logical, TypeUtil.decimalRequiredBytes(type.precision()));
    }
    return leaf(
        field, logical, type.precision() > INT32_DIGITS ? PhysicalType.INT64 : PhysicalType.INT32);
  }

  private static List<Field> children(Types.NestedField field) {
    return fields(field.type().asNestedType().fields());
  }

  private static List<Field> repeated(String name, Types.NestedField field) {
    return List.of(new Field.Group(name, Repetition.REPEATED, Simple.NONE, null, children(field)));
  }

  private static Field group(Types.NestedField field, LogicalType logical, List<Field> children) {
    return new Field.Group(name(field), repetition(field), logical, field.fieldId(), children);
  }

  private static Field leaf(Types.NestedField field, LogicalType logical, PhysicalType type) {
    return new Field.Leaf(name(field), repetition(field), logical, field.fieldId(), type, 0);
  }

  private static Field fixed(Types.NestedField field, LogicalType logical, int length) {
    return new Field.Leaf(
        name(field),
        repetition(field),
        logical,
        field.fieldId(),
        PhysicalType.FIXED_LEN_BYTE_ARRAY,
        length);
  }

  private static String name(Types.NestedField field) {
    return AvroSchemaUtil.makeCompatibleName(field.name());
  }

  private static Repetition repetition(Types.NestedField field) {
    return field.isOptional() ? Repetition.OPTIONAL : Repetition.REQUIRED;
  }

  private static Field variantPart(String name) {
    return new Field.Leaf(name, Repetition.REQUIRED, Simple.NONE, null, PhysicalType.BYTE_ARRAY, 0);
  }

  private static Field geography(Types.NestedField field, Types.GeographyType type) {
    return leaf(
        field,
        new LogicalType.Geography(type.crs(), type.algorithm().name()),
        PhysicalType.BYTE_ARRAY);
  }
}
