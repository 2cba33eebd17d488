package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every output but the last lands inside the window in which Iceberg leaves a file alone. */
class FileSizeTest extends CompactionTest {
  private static final int TARGET = 200_000;
  private static final InputFormat PLAIN = InputFormat.USUAL.withValues(InputFormat.Values.PLAIN);

  private final Dice dice = new Dice(1);

  private Table noise(int bytes) {
    return Table.flat(
        "required int64 id; optional binary payload;",
        bytes / 100,
        (row, column) -> column == 0 ? (Object) dice.anyLong() : dice.bytes(90));
  }

  /** Text that any codec shrinks to about a tenth. */
  private Table repetitive(int bytes) {
    return Table.flat(
        "required int64 id; optional binary payload;",
        bytes / 200,
        (row, column) ->
            column == 0 ? (Object) dice.anyLong() : dice.below(1000) + "-".repeat(185));
  }

  @Test
  void aSizeThatNoRowGroupCouldMeetDoesNotGiveAFileForEachRow() throws IOException {
    String fields =
        IntStream.range(0, 100)
            .mapToObj(i -> "required int32 c" + i + ";")
            .collect(Collectors.joining());
    add(Table.flat(fields, 200, (row, column) -> dice.below(1 << 30)), PLAIN);
    Output output = assertKeepsRows(Route.MERGE, Route.MERGE.write().targetFileSize(512));
    assertThat(output.result().after().bytes()).isLessThan(2 * output.result().before().bytes());
  }

  @Test
  void rowGroupsThatADropLeavesSmallAreMerged() throws IOException {
    add(noise(6 * TARGET), PLAIN.withRows(100, 2000));
    Output output =
        compact(
            Route.MERGE,
            job ->
                job.write(Route.MERGE.write().rowGroupSize(TARGET).build())
                    .dropColumns(List.of("payload")));
    assertThat(output.footer().row_groups).hasSize(1);
  }

  @Test
  void onlyTheLastRowGroupIsSmall() throws IOException {
    for (int file = 0; file < 48; file++) {
      add(noise(TARGET / 20), PLAIN);
    }
    Output output = assertKeepsRows(Route.MERGE, Route.MERGE.write().rowGroupSize(TARGET));
    assertThat(output.footer().row_groups)
        .map(RowGroup::getTotal_compressed_size)
        .hasSize(3)
        .filteredOn(size -> size > 0.9 * TARGET)
        .hasSize(2);
  }

  @Test
  void mergingMuchUsedDictionariesPastTheirUsualLimitDoesNotInflateTheData() throws IOException {
    for (int file = 0; file < 8; file++) {
      List<byte[]> entries = Stream.generate(() -> dice.bytes(2000)).limit(200).toList();
      add(Table.flat("required binary v;", 4000, (row, column) -> entries.get(dice.below(200))));
    }
    Output output = assertKeepsRows(Route.MERGE);
    assertThat(output.result().after().bytes())
        .isLessThan(output.result().before().bytes() * 11 / 10);
  }

  @OnEveryRoute
  void smallInputs(Route route) throws IOException {
    for (int i = 0; i < 70; i++) {
      add(noise(2000 + dice.below(25_000)));
    }
    assertWellSized(route, route.write());
  }

  @OnEveryRoute
  void largeInputsThatDoNotAddUpEvenly(Route route) throws IOException {
    for (int percent : new int[] {70, 70, 120, 60, 170, 10, 175, 74, 110}) {
      add(noise(TARGET / 100 * percent), PLAIN.withRows(100, Integer.MAX_VALUE));
    }
    assertWellSized(route, route.write());
  }

  @OnEveryRoute
  void anOversizedInputOfManyRowGroups(Route route) throws IOException {
    add(noise(6 * TARGET), PLAIN.withRows(100, 700));
    assertWellSized(route, route.write());
  }

  @OnEveryRoute
  void oneHugeRowGroupOfOnePagePerColumn(Route route) throws IOException {
    add(noise(5 * TARGET), PLAIN.withRows(20_000, Integer.MAX_VALUE).withExtras());
    assertWellSized(route, route.write());
  }

  @OnEveryRoute
  void oneHugeNestedRowGroupWhoseRowsGrow(Route route) throws IOException {
    Table rows = Table.empty(Table.parseSchema("required int32 id; repeated int64 values;"));
    for (int row = 0; row < 4000; row++) {
      rows.columns().get(0).add(new Cell(0, 0, PlainValues.encode(row)));
      for (int i = 0; i < (row < 3000 ? 10 : 90); i++) {
        rows.columns().get(1).add(new Cell(i == 0 ? 0 : 1, 1, PlainValues.encode(dice.anyLong())));
      }
    }
    add(rows, PLAIN.withRows(130, Integer.MAX_VALUE).withExtras());
    assertWellSized(route, route.write());
  }

  @ParameterizedTest
  @CsvSource({"COPY, 1", "COPY, 40", "MERGE, 40", "DECODE, 1"})
  void inputsThatRecompressionShrinksTenfold(Route route, int files) throws IOException {
    for (int i = 0; i < files; i++) {
      add(repetitive(60 * TARGET / files), PLAIN.withCodec(CompressionCodecName.UNCOMPRESSED));
    }
    assertWellSized(route, route.write().compression(Compression.parse("zstd")));
  }

  @ParameterizedTest
  @CsvSource({"COPY, 1", "COPY, 10", "MERGE, 10", "DECODE, 1"})
  void inputsThatGrowTenfoldWithoutTheirCodec(Route route, int files) throws IOException {
    for (int i = 0; i < files; i++) {
      add(
          Table.flat(
              "required binary payload;",
              6000 / files,
              (row, column) -> dice.anyLong() + "-".repeat(180)),
          PLAIN.withCodec(CompressionCodecName.ZSTD).withRows(100, Integer.MAX_VALUE));
    }
    assertWellSized(route, route.write().compression(Compression.parse("none")));
  }

  @Test
  void mergedRowGroupsComeCloseToTheirOwnTarget() throws IOException {
    for (int i = 0; i < 100; i++) {
      add(noise(10_000));
    }
    List<RowGroup> groups =
        assertKeepsRows(Route.MERGE, Route.MERGE.write().rowGroupSize(TARGET)).footer().row_groups;
    assertThat(groups.subList(0, groups.size() - 1))
        .isNotEmpty()
        .allSatisfy(
            group ->
                assertThat(group.total_compressed_size).isCloseTo(TARGET, withinPercentage(30)));
  }

  private void assertWellSized(Route route, WriteOptions.Builder write) throws IOException {
    List<Long> sizes =
        assertKeepsRows(route, write.targetFileSize(TARGET)).files().stream()
            .map(file -> file.toFile().length())
            .toList();
    assertThat(sizes).hasSizeGreaterThan(2).allMatch(size -> size <= TARGET * 1.8);
    assertThat(sizes.subList(0, sizes.size() - 1)).allMatch(size -> size >= TARGET * 0.75);
  }
}
