package dev.dovetail.bench.data;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/** Orders: a struct, a map, and a list of structs that hold lists, with nulls and empty lists. */
final class NestedRows implements RowSource {
  private static final Types.StringType STRING = Types.StringType.get();
  private static final Types.StructType CUSTOMER =
      Types.StructType.of(required(5, "id", Types.IntegerType.get()), optional(6, "city", STRING));
  private static final Types.StructType ITEM =
      Types.StructType.of(
          required(8, "sku", Types.IntegerType.get()),
          optional(9, "price", Types.DoubleType.get()),
          optional(10, "tags", Types.ListType.ofOptional(11, STRING)));

  /** Field ids are in the order in which a new table assigns them. */
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "customer", CUSTOMER),
          optional(3, "items", Types.ListType.ofOptional(7, ITEM)),
          optional(4, "attributes", Types.MapType.ofOptional(12, 13, STRING, STRING)));

  @Override
  public Schema schema() {
    return SCHEMA;
  }

  @Override
  public Record row(long number, Random random) {
    Record row = GenericRecord.create(SCHEMA);
    row.set(0, number);
    row.set(1, random.nextInt(20) == 0 ? null : customer(random));
    row.set(2, Stream.generate(() -> item(random)).limit(random.nextInt(7)).toList());
    Map<String, String> attributes = new TreeMap<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      attributes.put(Words.word(random, 5), Words.word(random, 12));
    }
    row.set(3, attributes);
    return row;
  }

  private static Record customer(Random random) {
    Record customer = GenericRecord.create(CUSTOMER);
    customer.set(0, random.nextInt(1_000_000));
    customer.set(1, Words.word(random, 10));
    return customer;
  }

  private static Record item(Random random) {
    Record item = GenericRecord.create(ITEM);
    item.set(0, random.nextInt(20_000));
    item.set(1, random.nextInt(50) == 0 ? null : random.nextInt(100_000) / 100.0);
    item.set(2, Stream.generate(() -> Words.word(random, 8)).limit(random.nextInt(3)).toList());
    return item;
  }
}
