package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.DuckDb;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.product.support.ChildJvm;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs several times the size of the heap are compacted within a third of it. */
class MemoryTest extends CompactionTest {
  private static final String FIELDS =
      "required int64 id; optional binary kind (STRING); optional binary payload;";

  private final Dice dice = new Dice(1);

  private Table rows(int count, int payload) {
    return Table.flat(
        FIELDS,
        count,
        (row, column) ->
            column == 0
                ? (Object) (long) row
                : column == 1 ? "kind " + row % 30 : dice.bytes(payload));
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY", "MERGE_AND_RECOMPRESS", "DECODE"})
  void manyFiles(Route route) throws Exception {
    link(add(rows(500, 400)), 800);
    assertFits(route);
  }

  @Test
  void manyTinyFilesWhoseFootersAloneExceedTheHeap() throws Exception {
    linkTinyFiles(3000);
    assertFits(Route.MERGE);
  }

  @ParameterizedTest
  @EnumSource(names = {"RECOMPRESS", "DECODE"})
  void oneRowGroupLargerThanTheHeap(Route route) throws Exception {
    add(
        rows(16_000, 4000),
        InputFormat.USUAL
            .withRows(200, Integer.MAX_VALUE)
            .withCodec(CompressionCodecName.UNCOMPRESSED));
    assertFits(route);
  }

  @Test
  void oneFileOfManyRowGroupsWhoseIndexesLieFarApart() throws Exception {
    add(rows(60_000, 60), InputFormat.USUAL.withRows(10, 40));
    assertFits(Route.MERGE);
  }

  @Test
  void largeRowGroupsThatSeemToBeCopiedButHaveToBeDecoded() throws Exception {
    add(rows(16_000, 4000), InputFormat.USUAL.withV2(true).withRows(200, Integer.MAX_VALUE));
    assertFits(Route.COPY, "-Dversion=V1");
  }

  @Test
  void aTrialOfPlainEncodingThatWouldExpandIdsBeyondTheHeap() throws Exception {
    List<byte[]> entries = Stream.generate(() -> dice.bytes(1000)).limit(500).toList();
    add(Table.flat("required binary v;", 80_000, (row, column) -> entries.get(dice.below(500))));
    assertFits(Route.COPY, "-Dsmallest=true");
  }

  @Test
  void aSortByTheColumnThatHoldsMostBytes() throws Exception {
    link(add(rows(20_000, 400)), 8);
    assertFits(Route.MERGE, "-Dorder=payload");
  }

  @Test
  void aSortOfFilesWhoseFootersAloneExceedTheHeap() throws Exception {
    linkTinyFiles(2000);
    assertFits(Route.MERGE, "-Dorder=id desc");
  }

  @Test
  void manyColumnsOfFullPages() throws Exception {
    addBlobs(24, 1000, 2000);
    assertFits(Route.DECODE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Dunsorted", "-Dorder=id desc"})
  void manyColumnsOfPagesThatTheThreadsCannotHoldAtOnce(String order) throws Exception {
    addBlobs(8, 100, 120_000);
    assertFits(Route.DECODE, "-Xmx256m", "-Dmemory=" + (128 << 20), order);
  }

  /** The values compress well, so it is the decoding that takes the memory. */
  private void addBlobs(int columns, int rows, int length) throws IOException {
    add(
        Table.flat(
            idAnd(columns, "required binary"),
            rows,
            (row, column) ->
                column == 0 ? (Object) (long) row : Arrays.copyOf(dice.bytes(8), length)),
        InputFormat.USUAL.withValues(InputFormat.Values.PLAIN));
  }

  private static String idAnd(int columns, String type) {
    return IntStream.range(0, columns)
        .mapToObj(i -> type + " column" + i + ";")
        .collect(Collectors.joining("", "required int64 id;", ""));
  }

  private void linkTinyFiles(int times) throws IOException {
    link(add(Table.flat(idAnd(60, "optional int64"), 5, (row, column) -> (long) row)), times);
  }

  private void link(Path file, int times) throws IOException {
    for (int i = 0; i < times; i++) {
      Files.createLink(nextInput(), file);
    }
  }

  private void assertFits(Route route, String... properties) throws Exception {
    // Of two flags for the same thing, the later one counts.
    String[] flags =
        Stream.concat(Stream.of("-Xmx48m", "-Dmemory=" + (16 << 20)), Arrays.stream(properties))
            .toArray(String[]::new);
    ChildJvm.Exit exit = ChildJvm.compact(folder.resolve("in"), outputFolder(), route, null, flags);
    assertThat(exit.status()).as(exit.printed()).isZero();
    try (DuckDb duckDb = new DuckDb()) {
      String digest = "SELECT [count(*) * %d, sum(hash(t)) * %1$d]::VARCHAR FROM %s t";
      assertThat(duckDb.query(digest.formatted(1, DuckDb.scan(Output.dataFiles(outputFolder())))))
          .isEqualTo(
              duckDb.query(digest.formatted(inputs.size(), DuckDb.scan(inputs.subList(0, 1)))));
    }
  }
}
