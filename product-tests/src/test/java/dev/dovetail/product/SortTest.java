package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.FolderCompaction;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import dev.dovetail.product.support.SortedTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.parquet.format.SortingColumn;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortTest extends CompactionTest {
  private static final String PAIR = "optional int32 k; required int32 id;";

  private final Random random = new Random(1);
  private int ids;

  private void addKeys(int rows, IntFunction<@Nullable Integer> key) throws IOException {
    add(
        Table.flat(
            PAIR, rows, (row, column) -> column == 0 ? key.apply(row) : Integer.valueOf(ids++)));
  }

  private Path spill() {
    return folder.resolve("spill");
  }

  private EngineOptions little() {
    return EngineOptions.defaults().withMemory(1 << 20).withSpillDirectory(spill());
  }

  private Output assertSorts(String order, Consumer<FolderCompaction.Builder> options)
      throws IOException {
    Output output = compact(Route.MERGE, job -> options.accept(job.sortOrder(order)));
    Table expected = SortedTables.sort(ParquetJavaReader.read(inputs), RowOrder.parse(order));
    assertThat(output.rows().differenceFrom(expected)).isEmpty();
    return output;
  }

  @Test
  void sortsBatchesThatOutgrowTheCache() throws IOException {
    String fields =
        "optional int32 k; optional group s { optional binary text (STRING); optional int64 n; } required boolean b;";
    add(
        Table.flat(
            fields,
            270_000,
            (row, column) ->
                column < 3 && random.nextInt(9) == 0
                    ? null
                    : List.<Object>of(
                            random.nextInt(3), "v" + random.nextInt(999), (long) row, row % 3 == 0)
                        .get(column)));

    Output output = compactUnchecked(Route.MERGE, job -> job.sortOrder("k desc, s.text"));

    assertThat(
            output
                .rows()
                .differenceFrom(
                    SortedTables.sort(
                        ParquetJavaReader.read(inputs), RowOrder.parse("k desc, s.text"))))
        .isEmpty();
  }

  @Test
  void putsNegativeZeroFirstAndEveryNaNLast() throws IOException {
    double negativeNaN = Double.longBitsToDouble(0xFFF8000000000000L);
    add(
        column(
            "optional double x;",
            Double.NaN,
            0.0,
            negativeNaN,
            -0.0,
            Double.POSITIVE_INFINITY,
            -1.0));

    Output output = compact(Route.MERGE, job -> job.sortOrder("x"));

    assertThat(output.rows().values(0))
        .containsExactly(-1.0, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NaN, Double.NaN);
    assertThat(output.footer().row_groups.get(0).sorting_columns).isNullOrEmpty();
  }

  @Test
  void sortsLongStringsThatDifferOnlyAtTheirEnds() throws IOException {
    String start = "x".repeat(100_000);
    add(
        column(
            "required binary s (STRING);",
            start + "b",
            start + "\0",
            start,
            start + "é",
            start + "a"));

    assertSorts("s", job -> {});
  }

  @Test
  void declaresKeysButNoCurve() throws IOException {
    addKeys(100, row -> row % 7);

    assertThat(assertSorts("k desc, id", job -> {}).footer().row_groups.get(0).sorting_columns)
        .containsExactly(new SortingColumn(0, true, false), new SortingColumn(1, false, true));
    assertThat(
            compact(Route.MERGE, job -> job.sortOrder("zorder(k, id)"))
                .footer()
                .row_groups
                .get(0)
                .sorting_columns)
        .isNullOrEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsEachKeyInOneRowGroupAndFilesNearTheirSize(boolean spills) throws IOException {
    addKeys(60_000, row -> random.nextInt(500));
    WriteOptions write = WriteOptions.builder().targetFileSize(60_000).rowGroupSize(20_000).build();

    Output output =
        assertSorts(
            "k", job -> job.write(write).engine(spills ? little() : EngineOptions.defaults()));

    List<@Nullable Object> keys = new ArrayList<>();
    for (Path file : output.files()) {
      ParquetJavaReader.rowGroups(file)
          .forEach(group -> keys.addAll(new HashSet<>(group.values(0))));
    }
    assertThat(keys).hasSize(500);
    assertThat(output.files()).hasSizeGreaterThan(3);
    for (Path file : output.files().subList(0, output.files().size() - 1)) {
      assertThat(Files.size(file)).isBetween(45_000L, 108_000L);
    }
  }

  @Test
  void copiesSortedInputsThatDoNotOverlapInTheOrderOfTheirKeys() throws IOException {
    addKeys(5000, row -> 20_000 + row);
    addKeys(5000, row -> row);
    addKeys(5000, row -> 10_000 + row);
    WriteOptions write = WriteOptions.builder().copyRowGroupsOver(10_000).build();

    assertThat(assertSorts("k", job -> job.write(write)).tiers()).containsExactly("rowgroup");
    assertThat(assertSorts("k", job -> {}).tiers()).containsExactly("page");

    addKeys(100, row -> 24_000 - row);
    Map<String, Long> bytes = assertSorts("k", job -> job.write(write)).result().bytesByTier();
    assertThat(bytes).containsOnlyKeys("rowgroup", "row");
    assertThat(bytes.get("rowgroup")).isGreaterThan(bytes.get("row"));
  }

  @Test
  void keepsTheOrderOfInputsThatOnlyShareAKeyAtTheirEnds() throws IOException {
    addKeys(50, row -> 49 + row);
    addKeys(50, row -> row);

    assertSorts("k", job -> job.write(Route.COPY.write().build()));
  }

  @Test
  void mergesSortedInputsWithoutTemporaryFiles() throws IOException {
    for (int file = 0; file < 4; file++) {
      addKeys(12_000, row -> row / 3);
    }

    assertSorts("k", job -> job.engine(little()));

    assertThat(spill()).doesNotExist();
  }

  @Test
  void mergesMoreRunsThanFitAtOnceInSeveralPasses() throws IOException {
    for (int file = 0; file < 70; file++) {
      addKeys(500, row -> row / 2);
    }

    assertSorts("k", job -> job.engine(little()));

    assertThat(spill()).isEmptyDirectory();
  }

  @Test
  void spillsAKeyThatAloneExceedsMemory() throws IOException {
    addKeys(
        50_000,
        row -> random.nextInt(20) == 0 ? null : random.nextInt(20) == 0 ? random.nextInt() : 7);

    assertSorts("k desc nulls first", job -> job.engine(little()));

    assertThat(spill()).isEmptyDirectory();
  }

  @Test
  void spillsToAPrivateFolderAndRemovesItAfterAFailure() throws IOException {
    addKeys(50_000, row -> random.nextInt());
    FolderCompaction.Plan plan =
        FolderCompaction.builder(inputs, outputFolder())
            .sortOrder("k")
            .engine(little())
            .build()
            .plan();
    Set<PosixFilePermission> permissions = new HashSet<>();

    assertThatThrownBy(
            () ->
                plan.execute(
                    bytes -> {
                      try (Stream<Path> folders = Files.list(spill())) {
                        permissions.addAll(
                            Files.getPosixFilePermissions(folders.findFirst().orElseThrow()));
                      } catch (IOException e) {
                        throw new UncheckedIOException(e);
                      }
                      throw new IllegalStateException("enough");
                    }))
        .hasMessage("enough");

    assertThat(PosixFilePermissions.toString(permissions)).isEqualTo("rwx------");
    assertThat(spill()).isEmptyDirectory();
    assertThat(outputFolder()).doesNotExist();
  }

  @Test
  void sortsWidenedAndMissingColumnsAsTheyAreWritten() throws IOException {
    add(
        Table.flat(
            "required int32 k; required int32 id;",
            2,
            (row, column) -> column == 0 ? 5 - 8 * row : row));
    add(
        Table.flat(
            "required int64 k; required int32 id;",
            1,
            (row, column) -> column == 0 ? (Object) 1L : (Object) 2));
    add(column("required int32 id;", 3));

    Output output = compact(Route.MERGE, job -> job.mergeSchemas(true).sortOrder("k nulls last"));

    assertThat(output.rows().values(0)).containsExactly(-3L, 1L, 5L, null);
    assertThat(output.rows().values(1)).containsExactly(1, 2, 0, 3);
  }

  @Test
  void takesATransformOfAColumnThatHasTheNullType() throws IOException {
    add(
        Table.flat(
            "optional int32 k (UNKNOWN); required int32 id;",
            3,
            (row, column) -> column == 0 ? null : Integer.valueOf(row)));

    Output output = compactUnchecked(Route.MERGE, job -> job.sortOrder("days(k), id desc"));

    assertThat(output.rows().values(1)).containsExactly(2, 1, 0);
  }

  @Test
  void takesAPartitionColumnBesideOthersButNotAlone() throws IOException {
    Path root = folder.resolve("table");
    Files.copy(
        add(column("required int32 k;", 2, 1)),
        Files.createDirectories(root.resolve("day=1")).resolve("a"));
    FolderCompaction.Builder job = FolderCompaction.builder(List.of(root), outputFolder());

    assertThatThrownBy(() -> job.sortOrder("day").build().plan().execute())
        .hasMessageContaining("one value in each");
    job.sortOrder("hilbert(day, k)").build().plan().execute();

    assertThat(ParquetJavaReader.read(Output.dataFiles(outputFolder())).values(0))
        .containsExactly(1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "k, nope | cannot sort by nope: no input file has such a column",
        "tags | cannot sort by tags: lists and maps",
        "tags.element | cannot sort by tags.element: lists and maps",
        "hilbert(k, s) | cannot sort by s: it is a struct",
        "span | cannot sort by span: intervals",
        "ab | write aB or Ab",
        "gone | cannot sort by gone: it is dropped"
      })
  void refusesAColumnThatGivesNoOrder(String order, String message) throws IOException {
    add(
        Table.flat(
            "optional int32 k; optional group tags (LIST) { repeated group list { optional int32 element; } } optional group s { optional int32 x; } optional fixed_len_byte_array(12) span (INTERVAL); optional int32 aB; optional int32 Ab; optional int32 gone;",
            1,
            (row, column) -> null));

    assertThatThrownBy(
            () -> compact(Route.MERGE, job -> job.sortOrder(order).dropColumns(List.of("gone"))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
    assertThat(outputFolder()).doesNotExist();
  }
}
