package dev.dovetail.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.values.Values;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** At sizes where several threads share the work. */
class RadixSortTest {
  private static final int ITEMS = 150_000;

  private static final Parallelism THREE =
      new Parallelism() {
        @Override
        public int threads() {
          return 3;
        }

        @Override
        public void run(int parts, IntConsumer part) {
          IntStream.range(0, parts).parallel().forEach(part);
        }
      };

  private final Random random = new Random(1);

  private static void assertStableSort(Digits digits, Comparator<Integer> order) {
    int[] expected = IntStream.range(0, ITEMS).boxed().sorted(order).mapToInt(i -> i).toArray();
    assertThat(Arrays.mismatch(RadixSort.order(ITEMS, digits, THREE), expected)).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 9, 32, 33, 64})
  void sortsNumbersOfAnyWidthBehindASkewedKey(int bits) {
    long[] skewed = random.longs(ITEMS).map(n -> n % 4 == 0 ? n % 1000 : 5).toArray();
    long[] wide = random.longs(ITEMS).map(n -> n >> (Long.SIZE - bits)).toArray();

    assertStableSort(
        new NumberDigits(List.of(NumberKey.of(skewed), NumberKey.of(wide)), THREE),
        Comparator.<Integer>comparingLong(i -> skewed[i]).thenComparingLong(i -> wide[i]));
  }

  @Test
  void sortsBytesWithZerosAndCommonPrefixes() {
    Values values = new Values().reset(0);
    byte[][] all = new byte[ITEMS][];
    for (int i = 0; i < ITEMS; i++) {
      all[i] = new byte[(i % 5 == 0 ? 0 : 20) + random.nextInt(9)];
      for (int at = Math.max(0, all[i].length - 8); at < all[i].length; at++) {
        all[i][at] = (byte) (random.nextInt(3) - 1);
      }
      values.add(all[i], 0, all[i].length);
    }

    assertStableSort(new ByteDigits(values), (a, b) -> Arrays.compareUnsigned(all[a], all[b]));
  }
}
