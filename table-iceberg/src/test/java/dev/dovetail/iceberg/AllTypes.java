package dev.dovetail.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;

/** A schema with every type of format version 2, and seeded rows for it. */
final class AllTypes {
  static final List<String> PRIMITIVES =
      List.of(
          "boolean",
          "int",
          "long",
          "float",
          "double",
          "date",
          "time",
          "timestamp",
          "timestamptz",
          "string",
          "uuid",
          "fixed[20]",
          "binary",
          "decimal(9,2)",
          "decimal(18,4)",
          "decimal(38,10)");
  static final Schema SCHEMA = schema();

  private AllTypes() {}

  private static Schema schema() {
    List<Types.NestedField> fields = new ArrayList<>();
    for (String type : PRIMITIVES) {
      fields.add(
          optional(
              fields.size() + 1, type.replaceAll("\\W", "_"), Types.fromPrimitiveString(type)));
    }
    fields.add(required(20, "1 odd-név", Types.StringType.get()));
    fields.add(
        optional(
            21,
            "point",
            Types.StructType.of(
                required(22, "x", Types.IntegerType.get()),
                optional(23, "y y", Types.DoubleType.get()))));
    fields.add(optional(24, "tags", Types.ListType.ofOptional(25, Types.FloatType.get())));
    fields.add(
        required(
            26,
            "scores",
            Types.MapType.ofOptional(
                27,
                28,
                Types.StringType.get(),
                Types.StructType.of(optional(29, "n", Types.LongType.get())))));
    return new Schema(fields);
  }

  static List<Record> rows(Schema schema, Random random, int count) {
    return Stream.generate(() -> (Record) value(schema.asStruct(), random)).limit(count).toList();
  }

  private static Object field(Types.NestedField field, Random random) {
    return field.isOptional() && random.nextInt(6) == 0 ? null : value(field.type(), random);
  }

  static Object value(Type type, Random random) {
    return switch (type.typeId()) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER -> random.nextInt();
      case LONG -> random.nextLong();
      case FLOAT -> (float) random.nextGaussian();
      case DOUBLE -> random.nextInt(40) == 0 ? Double.NaN : random.nextGaussian();
      case DATE -> LocalDate.ofEpochDay(random.nextInt(-50_000, 50_000));
      case TIME -> LocalTime.ofSecondOfDay(random.nextInt(86_400));
      case TIMESTAMP -> {
        LocalDateTime time = LocalDateTime.ofEpochSecond(random.nextInt(), 1000, ZoneOffset.UTC);
        yield ((Types.TimestampType) type).shouldAdjustToUTC()
            ? time.atOffset(ZoneOffset.UTC)
            : time;
      }
      case TIMESTAMP_NANO -> {
        LocalDateTime time = LocalDateTime.ofEpochSecond(random.nextInt(), 7, ZoneOffset.UTC);
        yield ((Types.TimestampNanoType) type).shouldAdjustToUTC()
            ? time.atOffset(ZoneOffset.UTC)
            : time;
      }
      case UNKNOWN -> null;
      case VARIANT -> variant(random);
      case GEOMETRY, GEOGRAPHY -> point(random);
      case STRING ->
          random
              .ints(random.nextInt(15, 90), 0, 4)
              .mapToObj(List.of("a", "é", "€", "😀")::get)
              .collect(Collectors.joining());
      case UUID -> new UUID(random.nextLong(), random.nextLong());
      case FIXED -> bytes(random, ((Types.FixedType) type).length());
      case BINARY -> ByteBuffer.wrap(bytes(random, random.nextInt(15, 40)));
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        BigDecimal number =
            new BigDecimal(new BigInteger(decimal.precision() * 2, random), decimal.scale());
        yield random.nextBoolean() ? number : number.negate();
      }
      case STRUCT -> {
        Record record = GenericRecord.create(type.asStructType());
        for (int i = 0; i < record.size(); i++) {
          record.set(i, field(type.asStructType().fields().get(i), random));
        }
        yield record;
      }
      case LIST ->
          Stream.generate(() -> field(type.asListType().fields().get(0), random))
              .limit(random.nextInt(4))
              .toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(3); i > 0; i--) {
          map.put(
              value(type.asMapType().keyType(), random),
              field(type.asMapType().fields().get(1), random));
        }
        yield map;
      }
    };
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static Variant variant(Random random) {
    VariantMetadata names = Variants.metadata("count", "label");
    ShreddedObject object = Variants.object(names);
    object.put("count", Variants.of(random.nextInt()));
    object.put("label", random.nextBoolean() ? Variants.of("text") : Variants.of(0.5));
    return Variant.of(names, object);
  }

  /** In well-known binary. */
  private static ByteBuffer point(Random random) {
    return ByteBuffer.allocate(21)
        .put((byte) 0)
        .putInt(1)
        .putDouble(random.nextDouble())
        .putDouble(random.nextDouble())
        .flip();
  }
}
