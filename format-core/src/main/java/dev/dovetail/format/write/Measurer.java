package dev.dovetail.format.write;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Bounds.Exactness;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.IntegerRange;
import dev.dovetail.format.values.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the statistics of decoded values. For one thread. */
final class Measurer {
  /** Longer bounds are cut, so that a huge value is not held for each page or put in the footer. */
  static final int LONGEST_BOUND = 2048;

  /** Longer than any bound that was cut. */
  private static final int START = 2 * LONGEST_BOUND;

  private final Values gathered = new Values();
  private int[] lastSeen = new int[0];
  private int[] distinct = new int[0];
  private int round;

  Statistics measure(Column column, Batch batch) {
    int nulls = batch.levelCount() - batch.valueCount();
    ValueOrder order = column.order();
    if (batch.valueCount() == 0 || order == ValueOrder.NONE) {
      return new Statistics(batch.valueCount() == 0, null, nulls, 0);
    }
    Dictionary dictionary = batch.dictionary();
    if (column.type() == PhysicalType.BOOLEAN && dictionary == null) {
      return new Statistics(true, boundsOfBooleans(batch.values()), nulls, 0);
    }
    if (order == ValueOrder.BYTES || order == ValueOrder.DECIMAL_BYTES) {
      Bounds bounds =
          dictionary == null
              ? boundsOfBytes(column, batch.values(), null, batch.valueCount())
              : boundsOfEntries(column, dictionary.entries(), batch);
      return new Statistics(true, bounds, nulls, 0);
    }
    Values values = batch.values();
    if (dictionary != null) {
      values = gathered.reset(column.width());
      values.gather(dictionary.entries(), batch.ids(), 0, batch.valueCount());
    }
    if (order == ValueOrder.SIGNED_32 || order == ValueOrder.SIGNED_64) {
      IntegerRange range = IntegerRange.of(values, 0, values.size());
      return new Statistics(
          true,
          exact(plain(range.min(), column.width()), plain(range.max(), column.width())),
          nulls,
          0);
    }
    return measureByKey(order, values, nulls);
  }

  private static Statistics measureByKey(ValueOrder order, Values values, long nulls) {
    byte[] array = values.array();
    int width = values.width();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    int least = -1;
    int most = -1;
    int nans = 0;
    for (int i = 0;
        (i = order.nextOutside(min, max, array, i, values.size())) < values.size();
        i++) {
      long key = order.key(array, i * width);
      if (order.isNaN(key)) {
        nans++;
        continue;
      }
      if (key <= min) {
        min = key;
        least = i;
      }
      if (key >= max) {
        max = key;
        most = i;
      }
    }
    return new Statistics(
        true,
        least < 0 ? null : exact(values.copyOf(least), values.copyOf(most)).withZerosWidened(order),
        nulls,
        nans);
  }

  private static Bounds boundsOfBooleans(Values values) {
    byte[] array = values.array();
    int other = 1;
    while (other < values.size() && array[other] == array[0]) {
      other++;
    }
    return other < values.size()
        ? exact(new byte[] {0}, new byte[] {1})
        : exact(values.copyOf(0), values.copyOf(0));
  }

  /** Compares each entry once, however often the page uses it. */
  private Bounds boundsOfEntries(Column column, Values entries, Batch batch) {
    lastSeen = IntArrays.grow(lastSeen, entries.size());
    distinct = IntArrays.grow(distinct, batch.valueCount());
    if (++round == Integer.MAX_VALUE) {
      Arrays.fill(lastSeen, 0);
      round = 1;
    }
    int[] ids = batch.ids();
    int count = 0;
    for (int i = 0; i < batch.valueCount(); i++) {
      int id = ids[i];
      distinct[count] = id;
      count += (lastSeen[id] - round) >>> 31;
      lastSeen[id] = round;
    }
    return boundsOfBytes(column, entries, distinct, count);
  }

  /** Of the values that {@code picks} names, or without it of the first {@code count}. */
  private static Bounds boundsOfBytes(
      Column column, Values values, int @Nullable [] picks, int count) {
    ValueOrder order = column.order();
    int least = picks == null ? 0 : picks[0];
    int most = least;
    long low = prefix(order, values, least);
    long high = low;
    for (int i = 1; i < count; i++) {
      int index = picks == null ? i : picks[i];
      long prefix = prefix(order, values, index);
      if (prefix <= low && (prefix < low || compare(order, values, index, least) < 0)) {
        least = index;
        low = prefix;
      } else if (prefix >= high && (prefix > high || compare(order, values, index, most) > 0)) {
        most = index;
        high = prefix;
      }
    }
    // Cutting needs only a value's start, which spares two copies of a huge one.
    Bounds cut =
        ShortBounds.cut(exact(start(values, least), start(values, most)), column, LONGEST_BOUND);
    return Math.max(cut.min().length, cut.max().length) < START
        ? cut
        : ShortBounds.cut(exact(values.copyOf(least), values.copyOf(most)), column, LONGEST_BOUND);
  }

  private static byte[] start(Values values, int index) {
    int offset = values.offset(index);
    return Arrays.copyOfRange(
        values.array(), offset, offset + Math.min(values.length(index), START));
  }

  /** A number that settles most comparisons: where two differ, so do the values, the same way. */
  private static long prefix(ValueOrder order, Values values, int index) {
    if (order == ValueOrder.DECIMAL_BYTES && values.width() == 0) {
      return 0;
    }
    int length = values.length(index);
    long word = Long.reverseBytes(LittleEndian.getLong(values.array(), values.offset(index)));
    long prefix = length >= 8 ? word : word & ~(-1L >>> (8 * length));
    return order == ValueOrder.BYTES ? prefix ^ Long.MIN_VALUE : prefix;
  }

  private static int compare(ValueOrder order, Values values, int a, int b) {
    return order.compare(
        values.array(),
        values.offset(a),
        values.length(a),
        values.array(),
        values.offset(b),
        values.length(b));
  }

  private static byte[] plain(long value, int width) {
    byte[] bytes = new byte[8];
    LittleEndian.putLong(bytes, 0, value);
    return Arrays.copyOf(bytes, width);
  }

  private static Bounds exact(byte[] min, byte[] max) {
    return new Bounds(min, max, Exactness.EXACT, Exactness.EXACT);
  }
}
