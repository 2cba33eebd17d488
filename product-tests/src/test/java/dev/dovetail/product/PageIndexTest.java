package dev.dovetail.product;

import static dev.dovetail.product.support.RawFile.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import dev.dovetail.product.support.Tamper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.PageLocation;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Column and offset indexes. The structure check proves those of the output true. */
class PageIndexTest extends CompactionTest {
  /** Pages that are large enough to be copied. */
  private static final InputFormat FULL_PAGES =
      InputFormat.USUAL.withValues(InputFormat.Values.PLAIN).withRows(20_000, 40_000);

  private static Table counting(String field, long first) {
    return Table.flat(field, 40_000, (row, column) -> first + row);
  }

  private static Named<Tamper.Edit> inColumnIndex(String name, Consumer<ColumnIndex> edit) {
    return Named.of(name, file -> file.editColumnIndex(file.chunk(), edit));
  }

  private static Named<Tamper.Edit> inOffsetIndex(String name, Consumer<List<PageLocation>> edit) {
    return Named.of(
        name,
        file -> file.editOffsetIndex(file.chunk(), index -> edit.accept(index.page_locations)));
  }

  static Stream<Arguments> falseIndexes() {
    return Stream.of(
            inColumnIndex("a null page with no nulls", index -> index.null_pages.set(0, true)),
            inColumnIndex(
                "a null page with a negative count",
                index ->
                    index.setNull_pages(List.of(true, true)).setNull_counts(List.of(-1L, -1L))),
            inColumnIndex(
                "a null page with no count",
                index -> index.setNull_pages(List.of(true, false)).unsetNull_counts()),
            inColumnIndex("more nulls than values", index -> index.null_counts.set(1, 20_001L)),
            inColumnIndex("a short list", index -> index.max_values.remove(0)),
            inColumnIndex(
                "a narrow bound", index -> index.min_values.set(1, ByteBuffer.wrap(bytes(7)))),
            inColumnIndex(
                "min above max", index -> index.min_values.set(0, ByteBuffer.wrap(bytes(30_000L)))),
            inColumnIndex(
                "a false boundary order",
                index -> index.setBoundary_order(BoundaryOrder.DESCENDING)),
            inOffsetIndex("a shifted page", pages -> pages.get(1).offset++),
            inOffsetIndex("a false first row", pages -> pages.get(1).first_row_index--),
            inOffsetIndex("a missing page", pages -> pages.remove(1)))
        .flatMap(
            edit ->
                Stream.of("optional int64 v;", "required int64 v;")
                    .map(field -> Arguments.of(edit, field)));
  }

  @ParameterizedTest
  @MethodSource("falseIndexes")
  void aFalseIndexIsRebuiltOrLeftOut(Tamper.Edit edit, String field) throws IOException {
    Table rows = counting(field, 0);
    Path file = add(rows, FULL_PAGES);
    Tamper.with(file, edit);
    FileLayout.editFooter(file, footer -> footer.setCreated_by(PYARROW));
    add(column(field, 5L));
    for (Route route : List.of(Route.COPY, Route.MERGE)) {
      assertThat(
              compact(route).rows().differenceFrom(Table.concat(List.of(rows, column(field, 5L)))))
          .isEmpty();
    }
  }

  @OnEveryRoute
  void aPageWithNaNThatPolarsCallsNullLosesNoRows(Route route) throws IOException {
    Path file = add(column("optional double v;", 1.0, Double.NaN), FULL_PAGES);
    Tamper.with(
        file,
        it -> {
          List<ByteBuffer> none = List.of(ByteBuffer.allocate(0));
          it.setColumnIndex(
              it.chunk(),
              new ColumnIndex(List.of(true), none, none, BoundaryOrder.UNORDERED)
                  .setNull_counts(List.of(0L)));
          it.footer().setCreated_by("Polars");
        });
    repeatLast();
    assertThat(
            ParquetJavaReader.read(
                assertKeepsRows(route).files().get(0),
                FilterApi.eq(FilterApi.doubleColumn("v"), 1.0)))
        .isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"40000, ASCENDING", "-40000, UNORDERED", "0, UNORDERED"})
  void theBoundaryOrderOfJoinedIndexesIsWorkedOutAnew(long secondStart, BoundaryOrder expected)
      throws IOException {
    add(counting("optional int64 v;", 0), FULL_PAGES);
    add(Table.flat("optional int64 v;", 20_000, (row, column) -> null), FULL_PAGES);
    add(counting("optional int64 v;", secondStart), FULL_PAGES);
    assertThat(assertKeepsRows(Route.MERGE).columnIndex(0).boundary_order).isEqualTo(expected);
  }

  @OnEveryRoute
  void aColumnWithoutBoundsStillGetsAnOffsetIndex(Route route) throws IOException {
    add(
        Table.flat(
            "required int64 id; required double d; required int96 t;",
            3000,
            (row, column) -> List.of((long) row, Double.NaN, "twelve bytes").get(column)));
    repeatLast();
    Output output = assertKeepsRows(route);
    assertThat(output.footer().row_groups.get(0).columns)
        .allMatch(ColumnChunk::isSetOffset_index_offset);
    assertThat(output.tiers()).containsExactly(route.tier());
  }

  @Test
  void oneInputWithoutIndexesDoesNotCostFlatColumnsTheirOffsetIndex() throws IOException {
    add(counting("optional int64 v;", 0), FULL_PAGES);
    add(counting("optional int64 v;", 0), FULL_PAGES.withExtras());
    assertThat(assertKeepsRows(Route.MERGE).chunk(0).isSetOffset_index_offset()).isTrue();
  }

  @Test
  void theRowTierBuildsWhatTheInputsLack() throws IOException {
    add(counting("optional int64 v;", 0), FULL_PAGES.withExtras());
    Output output = assertKeepsRows(Route.DECODE);
    assertThat(output.statistics(0).getMax_value()).isEqualTo(bytes(39_999L));
    assertThat(
            ParquetJavaReader.read(
                output.files().get(0), FilterApi.eq(FilterApi.longColumn("v"), 5L)))
        .singleElement()
        .matches(left -> left.positions().size() <= 20_000);
  }
}
