package dev.dovetail.sort;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.Shares;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.values.Values;

/** A key whose entries compare as unsigned bytes. Work on a value is done once for each entry. */
record BytesKey(Values entries, Nulls nulls, boolean descending, int rowCount) implements Key {
  @Override
  public int compare(int a, int b) {
    int byNulls = nulls.marker(a) - nulls.marker(b);
    if (byNulls != 0 || nulls.contains(a)) {
      return byNulls;
    }
    return descending ? compareEntries(entry(b), entry(a)) : compareEntries(entry(a), entry(b));
  }

  private int entry(int row) {
    return nulls.column().entryOf(row);
  }

  private int compareEntries(int a, int b) {
    byte[] array = entries.array();
    return a == b
        ? 0
        : ValueOrder.BYTES.compare(
            array,
            entries.offset(a),
            entries.length(a),
            array,
            entries.offset(b),
            entries.length(b));
  }

  @Override
  public void normalize(int row, ByteBuilder out) {
    if (nulls.contains(row)) {
      out.addByte(nulls.marker(row));
    } else {
      normalizeEntry(entry(row), out);
    }
  }

  /** Two zeros end the value, so a zero within it is followed by 0xFF. */
  private void normalizeEntry(int entry, ByteBuilder out) {
    int flip = descending ? 0xFF : 0;
    out.addByte(PRESENT);
    byte[] array = entries.array();
    for (int at = entries.offset(entry), end = at + entries.length(entry); at < end; at++) {
      out.addByte(array[at] ^ flip);
      if (array[at] == 0) {
        out.addByte(~flip);
      }
    }
    out.addByte(flip);
    out.addByte(flip);
  }

  @Override
  public NumberKey asNumbers(Parallelism parallelism) {
    int[] sorted = RadixSort.order(entries.size(), new ByteDigits(entries), parallelism);
    int[] ranks = new int[sorted.length];
    for (int i = 1, rank = 0; i < sorted.length; i++) {
      rank += compareEntries(sorted[i - 1], sorted[i]) == 0 ? 0 : 1;
      ranks[sorted[i]] = rank;
    }
    return NumberKey.of(entry -> ranks[entry], nulls, descending, rowCount, parallelism);
  }

  @Override
  public Axis axis(Scale scale, Parallelism parallelism) {
    int[] coordinates = new int[entries.size()];
    new Shares(0, entries.size(), parallelism)
        .run(
            (share, from, to) -> {
              ByteBuilder normalized = new ByteBuilder();
              for (int entry = from; entry < to; entry++) {
                normalizeEntry(entry, normalized.clear());
                coordinates[entry] = scale.coordinate(normalized.array(), normalized.size());
              }
            });
    int ofNull = scale.ofNull();
    return row -> nulls.contains(row) ? ofNull : coordinates[entry(row)];
  }
}
