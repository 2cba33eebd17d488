package dev.dovetail.format.internal.thrift;

import static org.apache.parquet.format.LogicalType.BSON;
import static org.apache.parquet.format.LogicalType.DATE;
import static org.apache.parquet.format.LogicalType.DECIMAL;
import static org.apache.parquet.format.LogicalType.ENUM;
import static org.apache.parquet.format.LogicalType.FLOAT16;
import static org.apache.parquet.format.LogicalType.GEOGRAPHY;
import static org.apache.parquet.format.LogicalType.GEOMETRY;
import static org.apache.parquet.format.LogicalType.INTEGER;
import static org.apache.parquet.format.LogicalType.JSON;
import static org.apache.parquet.format.LogicalType.LIST;
import static org.apache.parquet.format.LogicalType.MAP;
import static org.apache.parquet.format.LogicalType.STRING;
import static org.apache.parquet.format.LogicalType.TIME;
import static org.apache.parquet.format.LogicalType.TIMESTAMP;
import static org.apache.parquet.format.LogicalType.UNKNOWN;
import static org.apache.parquet.format.LogicalType.UUID;
import static org.apache.parquet.format.LogicalType.VARIANT;

import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.LogicalType.Simple;
import dev.dovetail.format.schema.LogicalType.Unit;
import org.apache.parquet.format.BsonType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.EdgeInterpolationAlgorithm;
import org.apache.parquet.format.EnumType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.format.VariantType;
import org.jspecify.annotations.Nullable;

/** Writes a logical type and, for older readers, the converted type that goes with it. */
final class AnnotationWriter {
  private AnnotationWriter() {}

  static void write(LogicalType type, SchemaElement out) {
    if (type instanceof Simple simple) {
      writeSimple(simple, out);
    } else if (type instanceof LogicalType.Decimal decimal) {
      out.setLogicalType(DECIMAL(new DecimalType(decimal.scale(), decimal.precision())));
      out.setConverted_type(ConvertedType.DECIMAL)
          .setScale(decimal.scale())
          .setPrecision(decimal.precision());
    } else if (type instanceof LogicalType.Time time) {
      out.setLogicalType(
          time.convertedOnly() ? null : TIME(new TimeType(time.utc(), unit(time.unit()))));
      out.setConverted_type(converted("TIME_", time.unit()));
    } else if (type instanceof LogicalType.Timestamp timestamp) {
      out.setLogicalType(
          timestamp.convertedOnly()
              ? null
              : TIMESTAMP(new TimestampType(timestamp.utc(), unit(timestamp.unit()))));
      out.setConverted_type(converted("TIMESTAMP_", timestamp.unit()));
    } else if (type instanceof LogicalType.Int integer) {
      out.setLogicalType(INTEGER(new IntType((byte) integer.bits(), integer.signed())));
      out.setConverted_type(
          ConvertedType.valueOf((integer.signed() ? "INT_" : "UINT_") + integer.bits()));
    } else if (type instanceof LogicalType.Variant variant) {
      Byte version = variant.specificationVersion();
      out.setLogicalType(
          VARIANT(
              version == null
                  ? new VariantType()
                  : new VariantType().setSpecification_version(version)));
    } else if (type instanceof LogicalType.Geometry geometry) {
      out.setLogicalType(GEOMETRY(new GeometryType().setCrs(geometry.crs())));
    } else if (type instanceof LogicalType.Geography geography) {
      String algorithm = geography.algorithm();
      out.setLogicalType(
          GEOGRAPHY(
              new GeographyType()
                  .setCrs(geography.crs())
                  .setAlgorithm(
                      algorithm == null ? null : EdgeInterpolationAlgorithm.valueOf(algorithm))));
    }
  }

  private static void writeSimple(Simple type, SchemaElement out) {
    switch (type) {
      case NONE -> {}
      case STRING ->
          out.setLogicalType(STRING(new StringType())).setConverted_type(ConvertedType.UTF8);
      case MAP -> out.setLogicalType(MAP(new MapType())).setConverted_type(ConvertedType.MAP);
      case LIST -> out.setLogicalType(LIST(new ListType())).setConverted_type(ConvertedType.LIST);
      case ENUM -> out.setLogicalType(ENUM(new EnumType())).setConverted_type(ConvertedType.ENUM);
      case DATE -> out.setLogicalType(DATE(new DateType())).setConverted_type(ConvertedType.DATE);
      case JSON -> out.setLogicalType(JSON(new JsonType())).setConverted_type(ConvertedType.JSON);
      case BSON -> out.setLogicalType(BSON(new BsonType())).setConverted_type(ConvertedType.BSON);
      case NULL -> out.setLogicalType(UNKNOWN(new NullType()));
      case UUID -> out.setLogicalType(UUID(new UUIDType()));
      case FLOAT16 -> out.setLogicalType(FLOAT16(new Float16Type()));
      case INTERVAL -> out.setConverted_type(ConvertedType.INTERVAL);
    }
  }

  private static @Nullable ConvertedType converted(String prefix, Unit unit) {
    return unit == Unit.NANOS ? null : ConvertedType.valueOf(prefix + unit);
  }

  private static TimeUnit unit(Unit unit) {
    return switch (unit) {
      case MILLIS -> TimeUnit.MILLIS(new MilliSeconds());
      case MICROS -> TimeUnit.MICROS(new MicroSeconds());
      case NANOS -> TimeUnit.NANOS(new NanoSeconds());
    };
  }
}
