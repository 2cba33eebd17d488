package dev.dovetail.format.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowSetTest {
  private static final int ROWS = 200;

  private static BitSet random(int seed) {
    Random random = new Random(seed);
    double density = new double[] {0, 0.01, 0.5, 0.99, 1}[seed % 5];
    BitSet bits = new BitSet();
    IntStream.range(0, 128 + seed).filter(row -> random.nextDouble() < density).forEach(bits::set);
    return bits;
  }

  private static RowSet of(BitSet bits) {
    RowSet.Builder rows = RowSet.builder();
    bits.stream().forEach(rows::add);
    return rows.build();
  }

  @Test
  void agreesWithBitSetAtEveryWordBoundary() {
    for (int seed = 0; seed < 10; seed++) {
      BitSet bits = random(seed);
      RowSet rows = of(bits);
      for (int from = 0; from < ROWS; from++) {
        int next = bits.nextSetBit(from);
        assertThat(rows.contains(from)).isEqualTo(bits.get(from));
        assertThat(rows.nextMember(from)).isEqualTo(next < 0 ? RowSet.NONE : next);
        assertThat(rows.nextAbsent(from)).isEqualTo(bits.nextClearBit(from));
        for (int length : new int[] {0, 1, 63, 64, 65, 128}) {
          BitSet part = bits.get(from, from + length);
          assertThat(rows.count(from, from + length)).isEqualTo(part.cardinality());
          assertThat(rows.range(from, from + length)).isEqualTo(of(part));
        }
      }
    }
  }

  @Test
  void aSelectionCountsOnlyItsWantedRows() {
    for (int seed = 0; seed < 10; seed++) {
      BitSet deleted = random(seed);
      BitSet marked = random(seed + 2);
      int[] wanted = IntStream.range(7, 150).filter(row -> !deleted.get(row)).toArray();
      RowSelection rows = RowSelection.range(7, 150, of(deleted));
      assertThat(rows.count()).isEqualTo(wanted.length);
      BitSet indexes = new BitSet();
      for (int i = 0; i < wanted.length; i++) {
        assertThat(rows.head(i).end()).isEqualTo(wanted[i]);
        indexes.set(i, marked.get(wanted[i]));
      }
      assertThat(rows.indexesOf(of(marked))).isEqualTo(of(indexes));
    }
  }
}
