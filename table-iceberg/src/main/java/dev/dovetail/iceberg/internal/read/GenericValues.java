package dev.dovetail.iceberg.internal.read;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's generic readers pick a value's Java type by the file's annotation, and its writers
 * expect the table's. The two differ in files from other writers: an INT96 always has a zone.
 */
final class GenericValues {
  private GenericValues() {}

  /** Changes a row in place. */
  static Record conform(Types.StructType type, Record row) {
    List<Types.NestedField> fields = type.fields();
    for (int i = 0; i < fields.size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        row.set(i, conformValue(fields.get(i).type(), value));
      }
    }
    return row;
  }

  private static @Nullable Object conformValue(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case STRUCT -> conform(type.asStructType(), (Record) value);
      case LIST -> list(type.asListType(), (List<?>) value);
      case MAP -> map(type.asMapType(), (Map<?, ?>) value);
      case INTEGER -> value instanceof Long wide ? (Object) Math.toIntExact(wide) : value;
      case LONG -> value instanceof Integer narrow ? (Object) narrow.longValue() : value;
      case FLOAT ->
          value instanceof Double wide && wide.floatValue() == wide
              ? (Object) wide.floatValue()
              : value;
      case DOUBLE -> value instanceof Float narrow ? (Object) narrow.doubleValue() : value;
      case DATE, TIME ->
          value instanceof Number ? GenericDataUtil.internalToGeneric(type, value) : value;
      case TIMESTAMP ->
          timestamp(
              type, value, ((Types.TimestampType) type).shouldAdjustToUTC(), ChronoUnit.MICROS);
      case TIMESTAMP_NANO ->
          timestamp(
              type, value, ((Types.TimestampNanoType) type).shouldAdjustToUTC(), ChronoUnit.NANOS);
      case STRING ->
          value instanceof CharSequence text
              ? text.toString()
              : StandardCharsets.UTF_8.decode(bytes(value)).toString();
      case UUID -> value instanceof UUID ? value : UUIDUtil.convert(bytes(value));
      case FIXED -> value instanceof byte[] ? value : ByteBuffers.toByteArray(bytes(value));
      case BINARY, GEOMETRY, GEOGRAPHY -> bytes(value);
      case BOOLEAN, DECIMAL, VARIANT, UNKNOWN -> value;
    };
  }

  private static List<@Nullable Object> list(Types.ListType type, List<?> elements) {
    List<@Nullable Object> conformed = new ArrayList<>(elements.size());
    elements.forEach(element -> conformed.add(conformValue(type.elementType(), element)));
    return conformed;
  }

  private static Map<@Nullable Object, @Nullable Object> map(
      Types.MapType type, Map<?, ?> entries) {
    Map<@Nullable Object, @Nullable Object> conformed = new LinkedHashMap<>();
    entries.forEach(
        (key, value) ->
            conformed.put(
                conformValue(type.keyType(), key), conformValue(type.valueType(), value)));
    return conformed;
  }

  private static Object timestamp(Type type, Object value, boolean zoned, ChronoUnit unit) {
    if (value instanceof Long) {
      return GenericDataUtil.internalToGeneric(type, value);
    }
    LocalDateTime utc;
    if (value instanceof OffsetDateTime instant) {
      utc = instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
    } else {
      utc = value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value;
    }
    return zoned ? utc.truncatedTo(unit).atOffset(ZoneOffset.UTC) : utc.truncatedTo(unit);
  }

  private static ByteBuffer bytes(Object value) {
    if (value instanceof CharSequence text) {
      return StandardCharsets.UTF_8.encode(text.toString());
    }
    if (value instanceof UUID uuid) {
      return UUIDUtil.convertToByteBuffer(uuid);
    }
    return value instanceof byte[] array
        ? ByteBuffer.wrap(array)
        : ((ByteBuffer) value).duplicate();
  }
}
