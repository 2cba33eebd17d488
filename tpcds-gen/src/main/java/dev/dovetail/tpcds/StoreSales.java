package dev.dovetail.tpcds;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The first rows of TPC-DS store_sales, at the smallest whole scale factor that has so many. They
 * depend on their count alone.
 */
public final class StoreSales {
  public static final Schema SCHEMA = schema();

  /** The generator numbers its tickets with an int. */
  private static final long MOST_ROWS = 10_000_000_000L;

  static final int BLOCK_ROWS = 1 << 15;

  private final long rowCount;
  private final Tickets tickets;
  private final List<Rows> blocks;

  private StoreSales(long rowCount, Tickets tickets, List<Rows> blocks) {
    this.rowCount = rowCount;
    this.tickets = tickets;
    this.blocks = blocks;
  }

  /** Rows that are generated while they are written, so that any number fits in memory. */
  public static StoreSales of(long rowCount) {
    if (rowCount < 1 || rowCount > MOST_ROWS) {
      throw new IllegalArgumentException(
          "rows must be from 1 to " + MOST_ROWS + ", not " + rowCount);
    }
    return new StoreSales(rowCount, new Tickets(rowCount), List.of());
  }

  /** The same rows, generated now on all cores and kept, at 92 bytes each, for several layouts. */
  public StoreSales inMemory() {
    List<Rows> all =
        LongStream.range(0, (rowCount + BLOCK_ROWS - 1) / BLOCK_ROWS)
            .parallel()
            .map(block -> block * BLOCK_ROWS)
            .mapToObj(first -> read(first, (int) Math.min(BLOCK_ROWS, rowCount - first)))
            .toList();
    return new StoreSales(rowCount, tickets, all);
  }

  public long rowCount() {
    return rowCount;
  }

  public int scaleFactor() {
    return tickets.scaleFactor();
  }

  static int position(String column) {
    return SCHEMA.columns().indexOf(SCHEMA.findField(column));
  }

  Rows read(long first, int count) {
    if (blocks.isEmpty()) {
      return tickets.generate(first, count);
    }
    Rows rows = new Rows(count);
    for (int done = 0; done < count; ) {
      Rows block = blocks.get((int) ((first + done) / BLOCK_ROWS));
      int from = (int) ((first + done) % BLOCK_ROWS);
      int step = Math.min(count - done, block.count() - from);
      rows.copy(block, from, done, step);
      done += step;
    }
    return rows;
  }

  private static Schema schema() {
    Map<String, Type> types = new LinkedHashMap<>();
    for (String key :
        List.of(
            "sold_date",
            "sold_time",
            "item",
            "customer",
            "cdemo",
            "hdemo",
            "addr",
            "store",
            "promo")) {
      types.put(key + "_sk", Types.IntegerType.get());
    }
    types.put("ticket_number", Types.LongType.get());
    types.put("quantity", Types.IntegerType.get());
    for (String price :
        List.of(
            "wholesale_cost",
            "list_price",
            "sales_price",
            "ext_discount_amt",
            "ext_sales_price",
            "ext_wholesale_cost",
            "ext_list_price",
            "ext_tax",
            "coupon_amt",
            "net_paid",
            "net_paid_inc_tax",
            "net_profit")) {
      types.put(price, Types.DecimalType.of(7, 2));
    }
    List<Types.NestedField> fields = new ArrayList<>();
    types.forEach(
        (name, type) ->
            fields.add(Types.NestedField.optional(fields.size() + 1, "ss_" + name, type)));
    return new Schema(fields);
  }
}
