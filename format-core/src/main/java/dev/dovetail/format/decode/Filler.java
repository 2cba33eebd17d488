package dev.dovetail.format.decode;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.spi.Fill;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.RowSelection;
import dev.dovetail.format.values.Values;
import java.util.Arrays;

/** Makes the values of a {@link Fill}, for the rows of a selection in their order. */
final class Filler {
  private final Column column;
  private final Fill fill;
  private final RowSelection rows;
  private final Values constant = new Values();
  private final Dictionary dictionary;
  private long position;

  Filler(Column column, Fill fill, RowSelection rows) {
    this.column = column;
    this.fill = fill;
    this.rows = rows;
    constant.reset(column.width());
    if (fill instanceof Fill.Constant one) {
      if (column.width() != 0 && column.width() != one.value().length) {
        throw new IllegalArgumentException("the constant does not fit '" + column + "'");
      }
      constant.add(one.value(), 0, one.value().length);
    } else if (fill instanceof Fill.Sequence
        && (column.type() != PhysicalType.INT64 || column.isRepeated())) {
      throw new IllegalArgumentException("'" + column + "' cannot hold a sequence");
    }
    dictionary = new Dictionary(constant, rows.count());
  }

  /** Gives a batch that has only levels its values. */
  Batch fill(Batch batch) {
    int count = batch.valueCount();
    if (fill instanceof Fill.Constant) {
      batch.setDictionary(dictionary);
      Arrays.fill(batch.reserveIds(count), 0, count, 0);
    } else if (fill instanceof Fill.Sequence sequence) {
      byte[] out = batch.values().extend(count);
      for (int level = 0, value = 0; level < batch.levelCount(); level++) {
        long number = sequence.first() + nextPosition();
        if (batch.hasValue(level)) {
          LittleEndian.putLong(out, Long.BYTES * value++, number);
        }
      }
    }
    return batch;
  }

  /** Gives {@code out} the rows of {@code in}, with a value in place of each null. */
  Batch replaceNulls(Batch in, Batch out) {
    Values values = out.reset(column).values();
    for (int level = 0, value = 0; level < in.levelCount(); level++) {
      long row = nextPosition();
      if (in.hasValue(level)) {
        in.copyValue(value++, values);
      } else if (fill instanceof Fill.Sequence sequence) {
        int at = values.extendByOne(Long.BYTES);
        LittleEndian.putLong(values.array(), at, sequence.first() + row);
      } else {
        values.addAll(constant, 0, 1);
      }
    }
    return out.setCounts(in.levelCount(), in.levelCount());
  }

  private long nextPosition() {
    position = rows.nextWanted(position);
    return position++;
  }
}
