package dev.dovetail.product;

import static dev.dovetail.product.support.RawFile.bounds;
import static dev.dovetail.product.support.RawFile.bytes;
import static dev.dovetail.product.support.RawFile.deprecatedBounds;
import static dev.dovetail.product.support.RawPage.dictionary;
import static dev.dovetail.product.support.RawPage.ids;
import static dev.dovetail.product.support.RawPage.plain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.RawFile;
import dev.dovetail.product.support.RawPage;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IEEE754TotalOrder;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Chunk statistics. The structure check proves them true; the tests say which must be there. */
class StatisticsTest extends CompactionTest {
  private static final String DOUBLES = "optional double v;";

  @OnEveryRoute
  void anInputWithoutStatisticsIsNotTakenForEmpty(Route route) throws IOException {
    add(RawFile.longs(plain(5L, 6L)).statistics(bounds(5L, 6L).setNull_count(0)));
    add(RawFile.longs(plain(1L, null, 9L)));
    add(RawFile.longs(plain(5L, null)).statistics(bounds(5L, 5L)));
    assertKeepsRows(route);
  }

  @Test
  void anInputOfNullsAloneDoesNotVoidTheBounds() throws IOException {
    add(RawFile.longs(plain(5L, 6L)).statistics(bounds(5L, 6L).setNull_count(0)));
    add(RawFile.longs(plain(null, null)).statistics(new Statistics().setNull_count(2)));
    Statistics merged = assertKeepsRows(Route.MERGE).statistics(0);
    assertBounds(merged, 5L, 6L);
    assertThat(merged.null_count).isEqualTo(2);
  }

  @OnEveryRoute
  void distinctCountsAreNotAddedUp(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(plain(1L, 2L))
            .statistics(bounds(1L, 2L).setNull_count(0).setDistinct_count(2)),
        1L,
        2L);
  }

  @OnEveryRoute
  void aNestedNullCountIsNeverUsedToCountValues(Route route) throws IOException {
    add(RawFile.of("repeated int64 v;").rowGroup(dictionary(8L), ids(0, 0)));
    add(
        RawFile.of("repeated int64 v;")
            .rowGroup(dictionary(1L, 2L), ids(1, null, 1, 0, null).repetitions(0, 0, 1, 0))
            .statistics(bounds(1L, 2L).setNull_count(0))
            .createdBy("Polars"));
    assertKeepsRows(route);
  }

  @OnEveryRoute
  void deprecatedBoundsOfBytesAreNotPromoted(Route route) throws IOException {
    byte[] one = {0, 100};
    byte[] two = {0, (byte) 200};
    add(
        RawFile.of("required fixed_len_byte_array(2) v (DECIMAL(4,2));")
            .rowGroup(plain(one, two, new byte[] {1, 0}))
            .statistics(deprecatedBounds(two, new byte[] {1, 0}))
            .createdBy("parquet-mr version 1.8.2 (build abc)"));
    repeatLast();
    assertKeepsRows(route);
  }

  @OnEveryRoute
  void deprecatedBoundsOfUnsignedIntegersAreNotPromoted(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.of("required int32 v (INTEGER(32,false));")
            .rowGroup(plain(-1, 0, 1))
            .statistics(deprecatedBounds(-1, 1)),
        -1,
        0,
        1);
  }

  @OnEveryRoute
  void deprecatedBoundsOfSignedIntegersArePromoted(Route route) throws IOException {
    RawFile file =
        RawFile.longs(plain(-4L, 9L))
            .statistics(deprecatedBounds(-4L, 9L))
            .createdBy("parquet-mr version 1.6.0")
            .footer(FileMetaData::unsetColumn_orders);
    assertBounds(assertMergesTo(route, file, -4L, 9L).statistics(0), -4L, 9L);
  }

  @OnEveryRoute
  void boundsUnderAnUnknownOrderAreNotCarried(Route route) throws IOException {
    Path file = add(RawFile.longs(plain(1L, 5L, 9L)).statistics(bounds(5L, 5L)));
    // The footer ends with its one column order: a union's field header, and three stop bytes.
    byte[] bytes = Files.readAllBytes(file);
    assertThat(bytes[bytes.length - 12]).isEqualTo((byte) 0x1c);
    bytes[bytes.length - 12] = (byte) 0x9c;
    Files.write(file, bytes);
    repeatLast();
    assertThat(compact(route).rows().values(0)).containsExactly(1L, 5L, 9L, 1L, 5L, 9L);
  }

  @OnEveryRoute
  void boundsOfBytesWithoutColumnOrdersAreNotCarried(Route route) throws IOException {
    RawFile file =
        RawFile.strings(plain("a", "b", "é"))
            .statistics(bounds("a", "b"))
            .createdBy("parquet-rs version 4.0.0")
            .footer(FileMetaData::unsetColumn_orders);
    assertMergesTo(route, file, "a", "b", "é");
  }

  static Stream<List<Object>> orderedValues() {
    return Stream.of(
        List.of("int32 v (INTEGER(32,false))", 1, Integer.MAX_VALUE, -1),
        List.of("int64 v (INTEGER(64,false))", 1L, Long.MIN_VALUE, -1L),
        List.of("binary v (STRING)", "z", "\uffff", "😀"),
        List.of("binary v", new byte[0], new byte[] {0x7f, 1}, new byte[] {(byte) 0x80}),
        List.of(
            "binary v (DECIMAL(9,0))",
            new byte[] {-1, 0},
            new byte[] {-1},
            new byte[] {0, (byte) 0x80}),
        List.of("fixed_len_byte_array(16) v (UUID)", "0".repeat(16), "z".repeat(16), "é".repeat(8)),
        List.of(
            "fixed_len_byte_array(2) v (FLOAT16)",
            new byte[] {0, (byte) 0xc0},
            new byte[] {-1, 0x3b},
            new byte[] {0, 0x3c}));
  }

  @ParameterizedTest
  @MethodSource("orderedValues")
  void mergedBoundsFollowTheOrderOfTheType(List<Object> fieldAndAscendingValues)
      throws IOException {
    for (int i : new int[] {2, 3, 1}) {
      add(
          column(
              "required " + fieldAndAscendingValues.get(0) + ";", fieldAndAscendingValues.get(i)));
    }
    for (Route route : List.of(Route.MERGE, Route.DECODE)) {
      assertBounds(
          assertKeepsRows(route).statistics(0),
          fieldAndAscendingValues.get(1),
          fieldAndAscendingValues.get(3));
    }
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void theLastBooleanCountsForTheBounds(boolean usual, boolean last) throws IOException {
    add(column("optional boolean v;", usual, null, usual, last));
    Statistics measured = assertKeepsRows(Route.DECODE).statistics(0);
    assertThat(measured.getMin_value()).containsExactly(usual && last ? 1 : 0);
    assertThat(measured.getMax_value()).containsExactly(usual || last ? 1 : 0);
  }

  @OnEveryRoute
  void intervalsAndInt96KeepTheirBytesAndGetNoBounds(Route route) throws IOException {
    byte[] farFuture = RawPage.join(bytes(Long.MAX_VALUE), bytes(Integer.MAX_VALUE));
    add(
        RawFile.of("required int96 t; required fixed_len_byte_array(12) i (INTERVAL);")
            .rowGroup(plain(farFuture, new byte[12]))
            .statistics(bounds(new byte[12], farFuture)));
    repeatLast();
    Output output = assertKeepsRows(route);
    for (int column = 0; column < 2; column++) {
      assertThat(output.statistics(column).isSetMax_value()).isFalse();
      assertThat(output.chunk(column).isSetColumn_index_offset()).isFalse();
    }
  }

  @Test
  void exactnessComesFromTheInputThatSuppliedTheBound() throws IOException {
    // Full pages are copied, so the bounds cannot come from the values.
    Object[] fill = IntStream.range(0, 20_000).mapToObj(i -> "m" + i).toArray();
    add(
        RawFile.strings(plain(fill), plain("apple"))
            .statistics(
                bounds("ap", "m9999").setIs_min_value_exact(false).setIs_max_value_exact(true)));
    add(
        RawFile.strings(plain(fill), plain("zebra"))
            .statistics(
                bounds("m0", "zebra").setIs_min_value_exact(true).setIs_max_value_exact(true)));
    Statistics merged = assertKeepsRows(Route.MERGE).statistics(0);
    assertThat(merged.getMax_value()).isEqualTo(bytes("zebra"));
    assertThat(merged.is_max_value_exact).isTrue();
    assertThat(merged.is_min_value_exact)
        .isEqualTo(Arrays.equals(merged.getMin_value(), bytes("apple")));
  }

  @OnEveryRoute
  void aBoundOfUnstatedExactnessIsNotCalledExact(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.strings(plain("apple", "pear")).statistics(bounds("a", "q")),
        "apple",
        "pear");
  }

  @ParameterizedTest
  @ValueSource(strings = {"é", "日", "\u007f", "\ud7ff", "\uffff", "\udbff\udfff"})
  void longBoundsAreCutOutwardsAndStayUtf8(String character) throws IOException {
    add(column("required binary v (STRING);", "a" + character.repeat(3000)));
    Output output = assertKeepsRows(Route.DECODE);
    assertThat(output.columnIndex(0).max_values.get(0).remaining()).isLessThan(200);
    assertThat(output.statistics(0).getMax_value()).hasSizeLessThan(4200);
  }

  @Test
  void longDecimalsAreNeverCut() throws IOException {
    byte[] value = BigInteger.TEN.pow(230).toByteArray();
    add(column("required binary v (DECIMAL(240,0));", (Object) value));
    assertThat(assertKeepsRows(Route.DECODE).columnIndex(0).max_values)
        .containsExactly(ByteBuffer.wrap(value));
  }

  @OnEveryRoute
  void aNaNBoundIsDroppedWithItsPartner(Route route) throws IOException {
    Output output =
        assertMergesTo(
            route,
            RawFile.of(DOUBLES)
                .rowGroup(plain(Double.NaN, 1.0, 2.0))
                .statistics(bounds(2.0, Double.NaN)),
            Double.NaN,
            1.0,
            2.0);
    assertThat(output.statistics(0).isSetMin_value()).isFalse();
  }

  @OnEveryRoute
  void zeroBoundsCoverBothZeros(Route route) throws IOException {
    assertBounds(
        assertMergesTo(
                route,
                RawFile.of(DOUBLES).rowGroup(plain(0.0, -0.0)).statistics(bounds(0.0, -0.0)),
                0.0,
                -0.0)
            .statistics(0),
        -0.0,
        0.0);
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "DECODE"})
  void aChunkInWhichNaNIsSeenGetsNoBoundsAndNoColumnIndex(Route route) throws IOException {
    RawFile file =
        RawFile.of(DOUBLES)
            .rowGroup(dictionary(1.0, Double.NaN), ids(1, 0, 1), ids(1, 1, 1))
            .statistics(bounds(1.0, 1.0))
            .createdBy(PYARROW);
    Output output = assertMergesTo(route, file, 1.0, Double.NaN, Double.NaN, Double.NaN);
    assertThat(
            ParquetJavaReader.read(
                output.files().get(0), FilterApi.gt(FilterApi.doubleColumn("v"), 5.0)))
        .isNotEmpty();
    assertThat(output.chunk(0).isSetColumn_index_offset()).isFalse();
  }

  @OnEveryRoute
  void totalOrderBoundsAreConvertedAndMixWithOthers(Route route) throws IOException {
    add(
        RawFile.of(DOUBLES)
            .rowGroup(plain(0.0, 2.0))
            .statistics(bounds(0.0, 2.0).setNan_count(0))
            .footer(StatisticsTest::useTotalOrder)
            .createdBy("parquet-mr version 1.18.2 (build abc)"));
    add(RawFile.of(DOUBLES).rowGroup(plain(1.0)).statistics(bounds(1.0, 1.0)));
    Output output = assertKeepsRows(route);
    assertThat(output.footer().column_orders).singleElement().matches(ColumnOrder::isSetTYPE_ORDER);
    assertBounds(output.statistics(0), -0.0, 2.0);
  }

  @OnEveryRoute
  void totalOrderBoundsBesideNaNAreDropped(Route route) throws IOException {
    RawFile file =
        RawFile.of(DOUBLES)
            .rowGroup(plain(1.0, Double.NaN))
            .statistics(bounds(1.0, 1.0).setNan_count(1))
            .footer(StatisticsTest::useTotalOrder)
            .createdBy("parquet-mr version 1.18.2 (build abc)");
    assertThat(assertMergesTo(route, file, 1.0, Double.NaN).statistics(0).isSetMax_value())
        .isFalse();
  }

  @OnEveryRoute
  void sizeStatisticsSurviveWhenAllInputsHaveThem(Route route) throws IOException {
    add(
        Table.flat(
            "optional group s { optional binary v; }",
            2500,
            (row, column) -> row % 4 == 0 ? null : "v" + row % 50));
    add(
        Table.flat(
            "optional group s { optional binary v; }", 2500, (row, column) -> "w" + row % 7));
    SizeStatistics sizes = assertKeepsRows(route).chunk(0).meta_data.size_statistics;
    assertThat(sizes.unencoded_byte_array_data_bytes).isPositive();
    assertThat(sizes.definition_level_histogram).hasSize(3);
  }

  @OnEveryRoute
  void absentOrEmptySizeStatisticsAreNotTakenForZero(Route route) throws IOException {
    String field = "optional group s { optional binary v; }";
    add(column(field, "a", null));
    add(
        RawFile.of(field)
            .rowGroup(plain("bb", null))
            .chunks(
                chunk ->
                    chunk.setSize_statistics(
                        new SizeStatistics()
                            .setDefinition_level_histogram(List.of())
                            .setRepetition_level_histogram(List.of()))));
    add(RawFile.of(field).rowGroup(plain("ccc")));
    assertKeepsRows(route);
  }

  private static void useTotalOrder(FileMetaData footer) {
    footer.setColumn_orders(List.of(ColumnOrder.IEEE_754_TOTAL_ORDER(new IEEE754TotalOrder())));
  }

  private static void assertBounds(Statistics statistics, Object min, Object max) {
    assertThat(statistics.getMin_value()).isEqualTo(bytes(min));
    assertThat(statistics.getMax_value()).isEqualTo(bytes(max));
  }
}
