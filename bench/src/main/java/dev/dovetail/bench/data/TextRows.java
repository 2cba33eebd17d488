package dev.dovetail.bench.data;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/** Posts: strings from a handful of distinct values up to paragraphs that never repeat. */
final class TextRows implements RowSource {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          required(2, "token", Types.StringType.get()),
          optional(3, "language", Types.StringType.get()),
          optional(4, "author", Types.StringType.get()),
          optional(5, "path", Types.StringType.get()),
          optional(6, "title", Types.StringType.get()),
          optional(7, "body", Types.StringType.get()));

  @Override
  public Schema schema() {
    return SCHEMA;
  }

  @Override
  public Record row(long number, Random random) {
    Record row = GenericRecord.create(SCHEMA);
    row.set(0, number);
    row.set(1, new UUID(random.nextLong(), random.nextLong()).toString());
    row.set(2, Words.word(random, 4));
    row.set(3, Words.word(random, 13));
    row.set(4, "/posts/" + Words.phrase(random, 3, "/"));
    row.set(5, random.nextInt(10) == 0 ? null : Words.phrase(random, 2 + random.nextInt(6), " "));
    row.set(6, Words.phrase(random, 5 + random.nextInt(70), " "));
    return row;
  }
}
