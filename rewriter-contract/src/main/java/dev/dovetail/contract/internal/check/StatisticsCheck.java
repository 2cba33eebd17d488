package dev.dovetail.contract.internal.check;

import dev.dovetail.contract.internal.data.PlainValues;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Holds bounds and counts against the values. */
final class StatisticsCheck {
  private StatisticsCheck() {}

  static void checkChunk(ColumnMetaData meta, Stretch chunk, Faults faults) {
    if (meta.isSetStatistics()) {
      Statistics statistics = meta.statistics;
      Faults here = faults.in("statistics");
      checkTruth(statistics, chunk, here);
      checkFloatRules(statistics.getMin_value(), statistics.getMax_value(), chunk, here);
      if (statistics.isSetMin() || statistics.isSetMax()) {
        here.require(
            isSigned(chunk.type()),
            "the deprecated bounds are set for a type whose order is not theirs");
        checkFloatRules(statistics.getMin(), statistics.getMax(), chunk, here);
      }
    }
    SizeStatistics sizes = meta.size_statistics;
    if (sizes != null) {
      if (sizes.isSetUnencoded_byte_array_data_bytes()) {
        faults.requireEqual(
            sizes.unencoded_byte_array_data_bytes,
            chunk.valueBytes(),
            "unencoded_byte_array_data_bytes");
      }
      checkIfListed(
          sizes.repetition_level_histogram,
          chunk.repetitionHistogram(),
          "repetition_level_histogram",
          faults);
      checkIfListed(
          sizes.definition_level_histogram,
          chunk.definitionHistogram(),
          "definition_level_histogram",
          faults);
    }
  }

  static void checkIfListed(
      @Nullable List<Long> stored, List<Long> truth, String field, Faults faults) {
    if (stored != null && !stored.isEmpty()) {
      faults.requireEqual(stored, truth, field);
    }
  }

  static void checkTruth(Statistics statistics, Stretch values, Faults faults) {
    if (statistics.isSetNull_count()) {
      faults.requireEqual(statistics.null_count, values.nulls(), "null_count");
    }
    if (statistics.isSetNan_count()) {
      faults.requireEqual(statistics.nan_count, values.nans(), "nan_count");
    }
    if (statistics.isSetDistinct_count()) {
      faults.requireEqual(
          statistics.distinct_count, values.values().distinct().count(), "distinct_count");
    }
    checkBound(statistics.getMin_value(), false, statistics.is_min_value_exact, values, faults);
    checkBound(statistics.getMax_value(), true, statistics.is_max_value_exact, values, faults);
    checkBound(statistics.getMin(), false, false, values, faults);
    checkBound(statistics.getMax(), true, false, values, faults);
  }

  static void checkBound(
      byte @Nullable [] stored, boolean upper, boolean exact, Stretch values, Faults faults) {
    PrimitiveType type = values.type();
    if (stored == null
        || !faults.require(PlainValues.isOrdered(type), "a type without an order has bounds")) {
      return;
    }
    Binary bound = PlainValues.encode(stored);
    String name = (upper ? "the upper bound " : "the lower bound ") + PlainValues.hex(bound);
    int width = PlainValues.width(type);
    boolean mayBeCut =
        width < 0
            || (type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                && type.getLogicalTypeAnnotation() == null);
    if (!faults.require(mayBeCut || stored.length == width, name + " has the wrong width")
        || !faults.require(!PlainValues.isNaN(type, bound), name + " is NaN")) {
      return;
    }
    faults.require(
        !LogicalTypeAnnotation.stringType().equals(type.getLogicalTypeAnnotation())
            || isUtf8(stored),
        name + " is not UTF-8");
    Comparator<Binary> outwards =
        upper ? PlainValues.order(type) : PlainValues.order(type).reversed();
    values
        .values()
        .filter(value -> !PlainValues.isNaN(type, value))
        .max(outwards)
        .ifPresent(
            extreme -> {
              boolean bothZero =
                  PlainValues.isZero(type, bound) && PlainValues.isZero(type, extreme);
              int slack = bothZero ? 0 : outwards.compare(bound, extreme);
              faults.require(slack >= 0, name + " leaves out " + PlainValues.hex(extreme));
              faults.require(slack <= 0 || !exact, name + " is marked exact and is not");
            });
  }

  /** Readers lose rows to bounds that leave NaN out, and to a zero of the wrong sign. */
  static void checkFloatRules(
      byte @Nullable [] min, byte @Nullable [] max, Stretch values, Faults faults) {
    PrimitiveType type = values.type();
    if (PlainValues.isFloating(type) && (min != null || max != null)) {
      faults.require(values.nans() == 0, "values with NaN have bounds");
      faults.require(
          !Arrays.equals(min, PlainValues.zero(type, false).getBytes()), "the lower bound is +0.0");
      faults.require(
          !Arrays.equals(max, PlainValues.zero(type, true).getBytes()), "the upper bound is -0.0");
    }
  }

  private static boolean isSigned(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN, FLOAT, DOUBLE -> true;
      case INT32, INT64 ->
          !(type.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer)
              || integer.isSigned();
      default -> false;
    };
  }

  private static boolean isUtf8(byte[] bytes) {
    return Arrays.equals(
        bytes, new String(bytes, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8));
  }
}
