package dev.dovetail.bench.data;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A feature table: 1,000 columns of ints, longs, doubles and words, a tenth of the values null. */
final class WideRows implements RowSource {
  private static final int COLUMNS = 1000;
  private static final List<Type> TYPES =
      List.of(
          Types.IntegerType.get(),
          Types.LongType.get(),
          Types.DoubleType.get(),
          Types.StringType.get());
  private static final Schema SCHEMA =
      new Schema(
          IntStream.range(0, COLUMNS)
              .mapToObj(i -> Types.NestedField.optional(i + 1, "f" + i, typeOf(i)))
              .toList());

  private static Type typeOf(int column) {
    return TYPES.get(column % TYPES.size());
  }

  @Override
  public Schema schema() {
    return SCHEMA;
  }

  @Override
  public Record row(long number, Random random) {
    Record row = GenericRecord.create(SCHEMA);
    for (int column = 0; column < COLUMNS; column++) {
      if (random.nextInt(10) != 0) {
        row.set(column, value(column, number, random));
      }
    }
    return row;
  }

  private static Object value(int column, long number, Random random) {
    return switch (typeOf(column).typeId()) {
      case INTEGER -> random.nextInt(column + 2);
      case LONG -> number * 1000 + random.nextInt(1000);
      case DOUBLE -> random.nextDouble();
      default -> Words.word(random, 8);
    };
  }
}
