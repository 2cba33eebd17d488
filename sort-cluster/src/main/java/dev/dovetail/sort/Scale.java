package dev.dovetail.sort;

import dev.dovetail.format.order.Search;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps a key's values to coordinates by their rank in a sample, so that each half of an axis holds
 * half of the rows, whatever the values are. A value lies in the middle of its share.
 */
final class Scale {
  private final byte[][] values;

  /** In turn, of all that lies before a sampled value and of that value; then of what is left. */
  private final int[] coordinates;

  private @Nullable NumberScale numbers;

  /** Takes over a sample of normalized keys, for an axis of this many bits. */
  Scale(byte[][] sample, int bits) {
    Arrays.sort(sample, Arrays::compareUnsigned);
    List<byte[]> distinct = new ArrayList<>();
    IntStream.Builder found = IntStream.builder();
    long total = sample.length;
    for (int first = 0, end = 1; first < sample.length; end++) {
      if (end == sample.length || !Arrays.equals(sample[first], sample[end])) {
        distinct.add(sample[first]);
        found.add((int) (((long) first << bits) / total));
        found.add((int) (((long) (first + end) << bits) / (2 * total)));
        first = end;
      }
    }
    values = distinct.toArray(new byte[0][]);
    coordinates = found.add((1 << bits) - 1).build().toArray();
  }

  int coordinate(byte[] normalized) {
    return coordinate(normalized, normalized.length);
  }

  int coordinate(byte[] normalized, int length) {
    int at = Search.first(0, values.length, i -> compare(i, normalized, length) >= 0);
    return coordinates[
        2 * at + (at < values.length && compare(at, normalized, length) == 0 ? 1 : 0)];
  }

  private int compare(int index, byte[] normalized, int length) {
    return Arrays.compareUnsigned(values[index], 0, values[index].length, normalized, 0, length);
  }

  int ofNull() {
    return coordinate(new byte[] {Key.NULL_FIRST});
  }

  /** The same scale, for a {@link NumberKey}. */
  synchronized NumberScale ofNumbers() {
    if (numbers == null) {
      int nulls = values.length > 0 && values[0].length < NumberKey.NORMALIZED_BYTES ? 1 : 0;
      numbers =
          new NumberScale(
              Arrays.stream(values, nulls, values.length).mapToLong(NumberKey::valueOf).toArray(),
              Arrays.copyOfRange(coordinates, 2 * nulls, coordinates.length));
    }
    return numbers;
  }
}
