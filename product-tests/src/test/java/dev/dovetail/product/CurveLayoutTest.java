package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.RandomRows;
import dev.dovetail.contract.internal.data.RandomSchema;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import dev.dovetail.product.support.SortedTables;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the bounds of row groups let a reader skip after z-order and Hilbert. */
class CurveLayoutTest extends CompactionTest {
  private static final int ROWS = 20_000;

  /** Keys whose raw bytes would take over a curve, or add nothing to it. */
  enum Key {
    SKEWED("int64 %s", random -> (long) Math.exp(40 * random.nextDouble())),
    NARROW("int32 %s", random -> random.nextInt(40)),
    PREFIXED(
        "binary %s (STRING)", random -> "https://example.com/catalog/item/" + random.nextInt(9999)),
    NEIGHBOURS("double %s", random -> 1 + random.nextInt(3000) * Math.ulp(1.0)),
    DECIMAL(
        "binary %s (DECIMAL(30,3))",
        random -> BigInteger.valueOf(random.nextInt() / 99).toByteArray());

    private final String field;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<Random, Object> values;

    Key(String field, Function<Random, Object> values) {
      this.field = field;
      this.values = values;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hilbert, SKEWED, NARROW, 1.35",
    "hilbert, PREFIXED, NEIGHBOURS, 1.35",
    "hilbert, DECIMAL, SKEWED, 1.35",
    "zorder, NARROW, PREFIXED, 2",
    "zorder, NEIGHBOURS, DECIMAL, 2"
  })
  void aFilterOnEitherKeyReadsAboutTheRootOfTheRowGroups(String curve, Key a, Key b, double most)
      throws IOException {
    Random random = new Random(1);
    add(
        Table.flat(
            "optional "
                + a.field.formatted("a")
                + "; optional "
                + b.field.formatted("b")
                + "; required int64 load;",
            ROWS,
            (row, column) ->
                column == 2
                    ? (Object) random.nextLong()
                    : random.nextInt(30) == 0 ? null : (column == 0 ? a : b).values.apply(random)));
    WriteOptions write = WriteOptions.builder().rowGroupSize(10_000).build();

    Output output =
        compactUnchecked(Route.MERGE, job -> job.write(write).sortOrder(curve + "(a, b)"));

    List<Table> groups = ParquetJavaReader.rowGroups(output.files().get(0));
    assertThat(groups).hasSizeGreaterThan(20);
    assertThat(shareRead(groups, 0) * Math.sqrt(groups.size())).isLessThan(most);
    assertThat(shareRead(groups, 1) * Math.sqrt(groups.size())).isLessThan(most);
  }

  /** The rows of the row groups whose bounds hold a row's value, on average. */
  private static double shareRead(List<Table> groups, int column) {
    Comparator<Binary> order =
        PlainValues.order(groups.get(0).schema().getColumns().get(column).getPrimitiveType());
    List<Binary> all = present(Table.concat(groups), column);
    List<Binary> probes =
        IntStream.range(0, all.size() / 20).mapToObj(i -> all.get(20 * i)).toList();
    double read = 0;
    for (Table group : groups) {
      List<Binary> values = present(group, column);
      if (!values.isEmpty()) {
        Binary min = Collections.min(values, order);
        Binary max = Collections.max(values, order);
        long hits =
            probes.stream()
                .filter(v -> order.compare(min, v) <= 0 && order.compare(v, max) <= 0)
                .count();
        read += (double) hits * group.rowCount();
      }
    }
    return read / probes.size() / ROWS;
  }

  private static List<Binary> present(Table rows, int column) {
    return rows.columns().get(column).stream().map(Cell::value).filter(Objects::nonNull).toList();
  }

  /** Iceberg's z-order once turned such floats around (apache/iceberg#17070). */
  @Test
  void zOrderKeepsNeighbouringFloatsInOrderBeyondWhatItsSampleTellsApart() throws IOException {
    List<Double> sorted =
        IntStream.range(-20_000, 20_000)
            .mapToObj(i -> Math.signum(i) * (1 + Math.abs(i) * Math.ulp(1.0)))
            .toList();
    List<Double> shuffled = new ArrayList<>(sorted);
    Collections.shuffle(shuffled, new Random(1));
    add(
        Table.flat(
            "required int32 same; required double x;",
            sorted.size(),
            (row, column) -> column == 0 ? (Object) 1 : shuffled.get(row)));

    Output output = compactUnchecked(Route.MERGE, job -> job.sortOrder("zorder(same, x)"));

    assertThat(output.rows().values(1)).isEqualTo(sorted);
  }

  /**
   * Null booleans and binaries, and a name's case, have failed Iceberg's (apache/iceberg#17658).
   */
  @Test
  void takesEveryOrderableTypeWithNullsAndNamesInAnyCase() throws IOException {
    StringBuilder fields = new StringBuilder();
    for (int i = 0; i < RandomSchema.LEAVES.size(); i++) {
      fields
          .append("optional ")
          .append(RandomSchema.LEAVES.get(i).formatted("Col" + i))
          .append(';');
    }
    Table rows =
        Table.concat(
            List.of(
                new RandomRows(new Dice(1), Table.parseSchema(fields.toString())).next(200),
                Table.flat(fields.toString(), 3, (row, column) -> null)));
    add(rows);
    String names =
        SortedTables.orderable(rows.schema()).stream()
            .map(name -> name.toString().toUpperCase(Locale.ROOT))
            .collect(Collectors.joining(", "));

    for (String curve : List.of("ZORDER", "Hilbert")) {
      Output output = compact(Route.MERGE, job -> job.sortOrder(curve + "(" + names + ")"));
      assertThat(SortedTables.bag(output.rows())).isEqualTo(SortedTables.bag(rows));
    }
  }
}
