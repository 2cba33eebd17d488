package dev.dovetail.sort;

import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.RowKeys;
import dev.dovetail.format.order.Search;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys of which the first counts most.
 *
 * @param places the one of them that holds places on a curve, if any
 */
record CompoundKeys(
    List<Key> keys, @Nullable NumberKey places, int rowCount, Parallelism parallelism)
    implements RowKeys {

  @Override
  public int compare(int a, int b) {
    int result = 0;
    for (int i = 0; i < keys.size() && result == 0; i++) {
      result = keys.get(i).compare(a, b);
    }
    return result;
  }

  @Override
  public byte[] normalized(int row) {
    return Key.normalized(keys, row);
  }

  @Override
  public int[] sort() {
    NumberDigits digits =
        new NumberDigits(
            keys.stream().map(key -> key.asNumbers(parallelism)).toList(), parallelism);
    return RadixSort.order(rowCount, digits, parallelism);
  }

  @Override
  public int bestCut(int[] sorted, int least, int wanted, int most) {
    for (Key key : keys) {
      if (key.compare(sorted[least - 1], sorted[most]) == 0) {
        continue;
      }
      if (places != null && key.equals(places)) {
        long border = Curve.border(places.value(sorted[least - 1]), places.value(sorted[most]));
        return Search.first(least, most, at -> places.value(sorted[at]) >= border);
      }
      int before =
          Search.first(least - 1, wanted, at -> key.compare(sorted[at], sorted[wanted]) == 0);
      int after = Search.first(wanted, most + 1, at -> key.compare(sorted[at], sorted[wanted]) > 0);
      return before >= least && (after > most || wanted - before <= after - wanted)
          ? before
          : after;
    }
    return wanted;
  }
}
