package dev.dovetail.iceberg.internal.verify;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantArray;
import org.apache.iceberg.variants.VariantObject;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/**
 * Sums of 64-bit hashes, which stay the same wherever rows move. One covers whole rows, and one
 * each column, to say where two sets of rows differ.
 */
final class RowsDigest {
  private final Schema schema;
  private final long[] columnSums;
  private long rowSum;
  private long rows;
  private long misplaced;

  RowsDigest(Schema schema) {
    this.schema = schema;
    this.columnSums = new long[schema.columns().size()];
  }

  /** Adds a row, which may or may not lie in the partition that its values call for. */
  void add(Record row, boolean inItsPartition) {
    long hash = 0;
    for (int i = 0; i < columnSums.length; i++) {
      long cell = hash(row.get(i));
      columnSums[i] += cell;
      hash = mix(hash ^ cell);
    }
    rowSum += hash;
    rows++;
    misplaced += inItsPartition ? 0 : 1;
  }

  synchronized void addAll(RowsDigest other) {
    Arrays.setAll(columnSums, i -> columnSums[i] + other.columnSums[i]);
    rowSum += other.rowSum;
    rows += other.rows;
    misplaced += other.misplaced;
  }

  long rows() {
    return rows;
  }

  /** How the rows after a rewrite differ from these, if they do. */
  Optional<String> differenceTo(RowsDigest after) {
    if (rows != after.rows) {
      return Optional.of("there are " + after.rows + " rows instead of " + rows);
    }
    List<String> columns =
        IntStream.range(0, columnSums.length)
            .filter(i -> columnSums[i] != after.columnSums[i])
            .mapToObj(i -> schema.columns().get(i).name())
            .toList();
    if (!columns.isEmpty()) {
      return Optional.of("the values of " + String.join(", ", columns) + " differ");
    }
    if (rowSum != after.rowSum) {
      return Optional.of("values have moved between rows");
    }
    return after.misplaced > misplaced
        ? Optional.of("rows lie in the wrong partition, where filters miss them")
        : Optional.empty();
  }

  private static long hash(@Nullable Object value) {
    if (value == null) {
      return 0;
    }
    if (value instanceof Integer || value instanceof Long) {
      return ofLongs(1, ((Number) value).longValue());
    }
    if (value instanceof Float || value instanceof Double) {
      return ofLongs(2, Double.doubleToLongBits(((Number) value).doubleValue()));
    }
    if (value instanceof BigDecimal decimal) {
      return ofLongs(
          decimal.scale(), ofBytes(ByteBuffer.wrap(decimal.unscaledValue().toByteArray())));
    }
    if (value instanceof ByteBuffer || value instanceof byte[]) {
      return ofBytes(value instanceof byte[] array ? ByteBuffer.wrap(array) : (ByteBuffer) value);
    }
    if (value instanceof Record struct) {
      return ofAll(IntStream.range(0, struct.size()).mapToLong(i -> hash(struct.get(i))));
    }
    if (value instanceof List<?> list) {
      return ofAll(list.stream().mapToLong(RowsDigest::hash));
    }
    if (value instanceof Map<?, ?> map) {
      return ofLongs(
          3,
          map.entrySet().stream()
              .mapToLong(entry -> ofLongs(hash(entry.getKey()), hash(entry.getValue())))
              .sum());
    }
    if (value instanceof Variant variant) {
      return ofVariant(variant.value());
    }
    // Text, and the booleans, UUIDs, dates and times whose text is exact.
    return ofBytes(ByteBuffer.wrap(value.toString().getBytes(StandardCharsets.UTF_8)));
  }

  /** Shredding may change a variant's bytes, and the width of its integers, but not its value. */
  private static long ofVariant(VariantValue value) {
    if (value instanceof VariantObject object) {
      long sum = 0;
      for (String name : object.fieldNames()) {
        sum += ofLongs(hash(name), ofVariant(object.get(name)));
      }
      return ofLongs(4, sum);
    }
    if (value instanceof VariantArray array) {
      return ofAll(IntStream.range(0, array.numElements()).mapToLong(i -> ofVariant(array.get(i))));
    }
    Object primitive = value.asPrimitive().get();
    return switch (value.type()) {
      case INT8, INT16, INT32, INT64 -> hash(((Number) primitive).longValue());
      case DECIMAL4, DECIMAL8, DECIMAL16 -> hash(primitive);
      default -> ofLongs(hash(value.type().name()), hash(primitive));
    };
  }

  private static long ofAll(LongStream parts) {
    return parts.reduce(5, RowsDigest::ofLongs);
  }

  private static long ofBytes(ByteBuffer value) {
    ByteBuffer bytes = value.slice();
    long hash = mix(bytes.remaining());
    while (bytes.hasRemaining()) {
      hash = mix(hash ^ (bytes.remaining() >= Long.BYTES ? bytes.getLong() : bytes.get()));
    }
    return hash;
  }

  private static long ofLongs(long first, long second) {
    return mix(mix(first) ^ second);
  }

  /** SplitMix64's step: a bijection in which each input bit affects every output bit. */
  private static long mix(long value) {
    long z = value + 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
