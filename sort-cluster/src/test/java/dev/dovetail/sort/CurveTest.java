package dev.dovetail.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.RowOrder;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.davidmoten.hilbert.HilbertCurve;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CurveTest {
  private static final int POINTS = 1500;

  private static long[][] points(int dimensions, int bits) {
    Random random = new Random(dimensions);
    return Stream.generate(() -> random.longs(dimensions, 0, 1L << bits).toArray())
        .limit(POINTS)
        .toArray(long[][]::new);
  }

  private static List<BigInteger> places(Curve curve, long[][] points) {
    List<Key.Axis> axes =
        IntStream.range(0, points[0].length)
            .<Key.Axis>mapToObj(axis -> row -> (int) points[row][axis])
            .toList();
    return Arrays.stream(curve.places(axes, points.length, Parallelism.NONE))
        .mapToObj(place -> BigInteger.valueOf(place).subtract(BigInteger.valueOf(Long.MIN_VALUE)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 7, 8, 9, 21, 32})
  void hilbertAgreesWithAnotherImplementation(int dimensions) {
    Curve curve = new Curve(RowOrder.Kind.HILBERT, dimensions);
    long[][] points = points(dimensions, curve.bits());
    HilbertCurve other = HilbertCurve.bits(curve.bits()).dimensions(dimensions);

    assertThat(places(curve, points)).isEqualTo(Arrays.stream(points).map(other::index).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 8, 32})
  void zOrderInterleavesBitsFromTheFirstAxisOn(int dimensions) {
    Curve curve = new Curve(RowOrder.Kind.ZORDER, dimensions);
    long[][] points = points(dimensions, curve.bits());
    List<BigInteger> expected = new ArrayList<>();
    for (long[] point : points) {
      StringBuilder bits = new StringBuilder();
      for (int bit = curve.bits() - 1; bit >= 0; bit--) {
        for (long coordinate : point) {
          bits.append(coordinate >> bit & 1);
        }
      }
      expected.add(new BigInteger(bits.toString(), 2));
    }

    assertThat(places(curve, points)).isEqualTo(expected);
  }
}
