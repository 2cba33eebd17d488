package dev.dovetail.product;

import static dev.dovetail.product.support.RawPage.dictionary;
import static dev.dovetail.product.support.RawPage.ids;
import static dev.dovetail.product.support.RawPage.plain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.contract.internal.io.DuckDb;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.format.write.PageLimits;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.RawFile;
import dev.dovetail.product.support.RawPage;
import dev.dovetail.product.support.Route;
import dev.dovetail.product.support.Tamper;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Arrow stores even values that are all distinct as a dictionary, with the ids 0, 1, 2 and so on.
 */
class DistinctValuesTest extends CompactionTest {
  private static final int FILES = 6;
  private static final int ENTRIES = 100;
  private static final PageLimits LIMITS = new PageLimits(4096, 1000, 1024);
  private static final String OPTIONAL = "optional binary v (STRING);";

  @ParameterizedTest
  @CsvSource({
    "SNAPPY, false",
    "ZSTD, false",
    "UNCOMPRESSED, false",
    "ZSTD, true",
    "GZIP, true",
    "UNCOMPRESSED, true"
  })
  void theDictionaryBecomesAPageWithoutBeingCompressedAgain(CompressionCodec codec, boolean v2)
      throws IOException, SQLException {
    for (int file = 0; file < FILES; file++) {
      RawPage ids = ids(7, withNulls());
      RawPage rest = plain("after the dictionary was full", null);
      add(
          RawFile.of(OPTIONAL)
              .codec(codec)
              .rowGroup(entries(file), v2 ? ids.v2() : ids, v2 ? rest.v2() : rest));
    }

    assertThat(rowsOfPlainPages(merge())).endsWith(withNulls().length, 2, withNulls().length, 2);
  }

  @Test
  void withoutLevelsItsBytesAreThePageInAnyCodec() throws IOException, SQLException {
    for (int file = 0; file < FILES; file++) {
      add(
          RawFile.of("required binary v (STRING);")
              .codec(CompressionCodec.GZIP)
              .rowGroup(entries(file), ids(7, each(i -> i))));
    }
    List<byte[]> dictionary = new ArrayList<>();
    Tamper.with(
        inputs.get(FILES - 1),
        file -> dictionary.add(file.layout().pages(file.chunk()).get(0).body()));

    List<FileLayout.Page> pages = merge().dataPages(0);

    assertThat(pages.get(pages.size() - 1).body()).isEqualTo(dictionary.get(0));
  }

  @Test
  void listsKeepTheirLevels() throws IOException, SQLException {
    int[] repetitions = IntStream.range(0, ENTRIES).map(i -> Math.min(1, i % 3)).toArray();
    for (int file = 0; file < FILES; file++) {
      add(
          RawFile.of("repeated binary v (STRING);")
              .rowGroup(entries(file), ids(7, each(i -> i)).repetitions(repetitions)));
    }

    assertThat(rowsOfPlainPages(merge())).endsWith(ENTRIES, ENTRIES);
  }

  /** An input with an index, or with a bloom filter, asks for the values of all the others. */
  @Test
  void itIsMeasuredAndHashedWhereAnotherInputHasAnIndexAndAFilter()
      throws IOException, SQLException {
    add(column(OPTIONAL, "first"), InputFormat.USUAL.withExtras(InputFormat.Extra.values()));
    for (int file = 0; file < FILES; file++) {
      add(RawFile.strings(entries(file), ids(7, withNulls())));
    }

    Output output = merge();

    assertThat(rowsOfPlainPages(output)).endsWith(withNulls().length, withNulls().length);
    assertThat(output.columnIndex(0).null_pages).hasSameSizeAs(output.dataPages(0));
    assertThat(output.bloomFilter(0)).isNotNull();
  }

  @Test
  void damageThatPointsInFrontOfTheEntriesIsNotReadAsLevels() throws IOException {
    for (int file = 0; file < FILES; file++) {
      add(RawFile.strings(entries(file), ids(7, withNulls())));
    }
    add(
        RawFile.strings(
            entries(FILES).storedBy(DistinctValuesTest::startingWithACopy), ids(7, withNulls())));

    assertThatThrownBy(() -> compact(Route.MERGE, Route.MERGE.write().pageLimits(LIMITS)))
        .hasMessageContaining("not valid snappy data");
  }

  /** Snappy that copies its first four bytes from before its start, and then has a literal. */
  private static byte[] startingWithACopy(byte[] page) {
    int literal = page.length - 4 - 1;
    byte[] head = {
      (byte) (page.length | 0x80),
      (byte) (page.length >> 7),
      1,
      4,
      (byte) (61 << 2),
      (byte) literal,
      (byte) (literal >> 8)
    };
    return RawPage.join(head, Arrays.copyOfRange(page, 4, page.length));
  }

  enum OtherIds {
    REVERSED(i -> ENTRIES - 1 - i),
    LAST_REPEATS(i -> i == ENTRIES - 1 ? 0 : i),
    LAST_UNUSED(i -> i == ENTRIES - 1 ? null : i);

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final IntFunction<Integer> id;

    OtherIds(IntFunction<Integer> id) {
      this.id = id;
    }
  }

  @ParameterizedTest
  @EnumSource
  void anyOtherIdsAreLookedUp(OtherIds other) throws IOException, SQLException {
    for (int file = 0; file < FILES; file++) {
      add(RawFile.strings(entries(file), ids(7, each(other.id))));
    }

    assertThat(rowsOfPlainPages(merge()).get(0)).isGreaterThan(ENTRIES);
  }

  private static RawPage entries(int file) {
    return dictionary(
        IntStream.range(0, ENTRIES)
            .mapToObj(i -> "file " + file + " has the entry " + i)
            .toArray());
  }

  private static Integer[] each(IntFunction<Integer> id) {
    return IntStream.range(0, ENTRIES).mapToObj(id).toArray(Integer[]::new);
  }

  private static Integer[] withNulls() {
    List<Integer> ids = new ArrayList<>(Arrays.asList(each(i -> i)));
    for (int at = ENTRIES; at >= 0; at -= 9) {
      ids.add(at, null);
    }
    return ids.toArray(Integer[]::new);
  }

  private Output merge() throws IOException, SQLException {
    Output output = assertKeepsRows(Route.MERGE, Route.MERGE.write().pageLimits(LIMITS));
    assertThat(output.tiers()).containsExactly("page");
    try (DuckDb duckDb = new DuckDb()) {
      assertThat(duckDb.rows(output.files())).isEqualTo(duckDb.rows(inputs));
    }
    return output;
  }

  /** Decoded values are cut into full pages, so a page with an input's count was not decoded. */
  private static List<Integer> rowsOfPlainPages(Output output) throws IOException {
    return output.dataPages(0).stream()
        .filter(page -> !page.holdsIds())
        .map(FileLayout.Page::valueCount)
        .toList();
  }
}
