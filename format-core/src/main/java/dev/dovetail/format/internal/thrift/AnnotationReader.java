package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.LogicalType.Simple;
import dev.dovetail.format.schema.LogicalType.Unit;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Repetition;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.VariantType;

/** Reads a field's logical type, or failing that its converted type, into one spelling. */
final class AnnotationReader {
  private AnnotationReader() {}

  static LogicalType read(SchemaElement element, LogicalType parent)
      throws UnsupportedParquetException {
    // INTERVAL has no logical type, and parquet-java writes UNKNOWN in its place.
    if (element.isSetLogicalType() && element.converted_type != ConvertedType.INTERVAL) {
      LogicalType logical = fromLogical(element);
      // Where only the converted type can be right, parquet-java reads the field by that.
      if (!element.isSetConverted_type() || fits(logical, element)) {
        return logical;
      }
    }
    return element.isSetConverted_type() ? fromConverted(element, parent) : Simple.NONE;
  }

  private static boolean fits(LogicalType logical, SchemaElement element) {
    if (!element.isSetType() || element.num_children > 0) {
      return logical == Simple.MAP
          || logical == Simple.LIST
          || logical instanceof LogicalType.Variant;
    }
    PhysicalType type = Enums.TYPE.read(element.type);
    int length = type == PhysicalType.FIXED_LEN_BYTE_ARRAY ? element.type_length : 0;
    if (logical instanceof Simple simple) {
      return switch (simple) {
        case NONE, NULL -> true;
        case MAP, LIST, INTERVAL -> false;
        case STRING, ENUM, JSON, BSON -> type == PhysicalType.BYTE_ARRAY;
        case DATE -> type == PhysicalType.INT32;
        case UUID -> length == 16;
        case FLOAT16 -> length == 2;
      };
    } else if (logical instanceof LogicalType.Time time) {
      return type == (time.unit() == Unit.MILLIS ? PhysicalType.INT32 : PhysicalType.INT64);
    } else if (logical instanceof LogicalType.Int integer) {
      return type == (integer.bits() <= 32 ? PhysicalType.INT32 : PhysicalType.INT64);
    } else if (logical instanceof LogicalType.Timestamp) {
      return type == PhysicalType.INT64;
    } else if (logical instanceof LogicalType.Decimal decimal) {
      return decimal.scale() >= 0 && decimal.scale() <= decimal.precision();
    }
    return type == PhysicalType.BYTE_ARRAY && !(logical instanceof LogicalType.Variant);
  }

  private static LogicalType fromLogical(SchemaElement element) throws UnsupportedParquetException {
    org.apache.parquet.format.LogicalType type = element.getLogicalType();
    if (!type.isSet()) {
      throw unknown(element);
    }
    return switch (type.getSetField()) {
      case STRING -> Simple.STRING;
      case MAP -> Simple.MAP;
      case LIST -> Simple.LIST;
      case ENUM -> Simple.ENUM;
      case DATE -> Simple.DATE;
      case UNKNOWN -> Simple.NULL;
      case JSON -> Simple.JSON;
      case BSON -> Simple.BSON;
      case UUID -> Simple.UUID;
      case FLOAT16 -> Simple.FLOAT16;
      case DECIMAL -> new LogicalType.Decimal(type.getDECIMAL().precision, type.getDECIMAL().scale);
      case TIME ->
          new LogicalType.Time(unit(type.getTIME().unit, element), type.getTIME().isAdjustedToUTC);
      case TIMESTAMP ->
          new LogicalType.Timestamp(
              unit(type.getTIMESTAMP().unit, element), type.getTIMESTAMP().isAdjustedToUTC);
      case INTEGER -> integer(type.getINTEGER().bitWidth, type.getINTEGER().isSigned);
      case VARIANT -> variant(type.getVARIANT());
      case GEOMETRY -> new LogicalType.Geometry(type.getGEOMETRY().crs);
      case GEOGRAPHY -> geography(type.getGEOGRAPHY());
    };
  }

  private static LogicalType fromConverted(SchemaElement element, LogicalType parent) {
    return switch (element.getConverted_type()) {
      case UTF8 -> Simple.STRING;
      case MAP -> Simple.MAP;
      // Old writers put this on a map's repeated group, where it says nothing, or on the map
      // itself.
      case MAP_KEY_VALUE ->
          parent == Simple.MAP
                  && element.repetition_type == Enums.REPETITION.write(Repetition.REPEATED)
              ? Simple.NONE
              : Simple.MAP;
      case LIST -> Simple.LIST;
      case ENUM -> Simple.ENUM;
      case DECIMAL -> new LogicalType.Decimal(element.precision, element.scale);
      case DATE -> Simple.DATE;
      case TIME_MILLIS -> new LogicalType.Time(Unit.MILLIS, true, true);
      case TIME_MICROS -> new LogicalType.Time(Unit.MICROS, true, true);
      case TIMESTAMP_MILLIS -> new LogicalType.Timestamp(Unit.MILLIS, true, true);
      case TIMESTAMP_MICROS -> new LogicalType.Timestamp(Unit.MICROS, true, true);
      case UINT_8 -> integer(8, false);
      case UINT_16 -> integer(16, false);
      case UINT_32 -> integer(32, false);
      case UINT_64 -> integer(64, false);
      case INT_8 -> integer(8, true);
      case INT_16 -> integer(16, true);
      case INT_32, INT_64 -> Simple.NONE;
      case JSON -> Simple.JSON;
      case BSON -> Simple.BSON;
      case INTERVAL -> Simple.INTERVAL;
    };
  }

  private static LogicalType integer(int bits, boolean signed) {
    return signed && bits >= 32 ? Simple.NONE : new LogicalType.Int(bits, signed);
  }

  private static LogicalType variant(VariantType type) {
    return new LogicalType.Variant(
        type.isSetSpecification_version() ? Byte.valueOf(type.specification_version) : null);
  }

  private static LogicalType geography(GeographyType type) {
    return new LogicalType.Geography(
        type.crs, type.isSetAlgorithm() ? type.algorithm.name() : null);
  }

  private static Unit unit(TimeUnit unit, SchemaElement element)
      throws UnsupportedParquetException {
    if (!unit.isSet()) {
      throw unknown(element);
    }
    return unit.isSetMILLIS() ? Unit.MILLIS : unit.isSetMICROS() ? Unit.MICROS : Unit.NANOS;
  }

  private static UnsupportedParquetException unknown(SchemaElement element) {
    // Such a type may hold offsets into its own file, which any rewrite would break.
    return new UnsupportedParquetException(
        "the field '" + element.name + "' has an unknown logical type");
  }
}
