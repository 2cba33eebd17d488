package dev.dovetail.product;

import static dev.dovetail.product.support.RawPage.dictionary;
import static dev.dovetail.product.support.RawPage.ids;
import static dev.dovetail.product.support.RawPage.plain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.RawFile;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Dictionaries and their ids. Every compaction here also passes the structure check. */
class DictionaryTest extends CompactionTest {
  @OnEveryRoute
  void idsNeverFollowAPlainPageWhenFallenBackChunksAreJoined(Route route) throws IOException {
    Output output =
        assertMergesTo(
            route,
            RawFile.longs(dictionary(70L, 80L), ids(1, 0, 1, null), plain(2L, null, 4L)),
            70L,
            80L,
            null,
            2L,
            null,
            4L);
    assertThat(output.tiers()).containsExactly(route.tier());
  }

  @OnEveryRoute
  void anInputWithIdsAfterAPlainPageIsRepaired(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(
            dictionary(1L, 2L), plain(70L, null, 90L), ids(1, 1, 0), plain(5L), ids(1, 0)),
        70L,
        null,
        90L,
        2L,
        1L,
        5L,
        1L);
  }

  @Test
  void oneTinyPlainFileAtTheFrontDoesNotCostTheColumnItsDictionary() throws IOException {
    String field = "optional binary v (STRING);";
    add(column(field, "first"), InputFormat.USUAL.withValues(InputFormat.Values.PLAIN));
    add(Table.flat(field, 5000, (row, column) -> "value " + row * 7 % 20));
    repeatLast();
    assertThat(assertKeepsRows(Route.MERGE).dataPages(0)).allMatch(FileLayout.Page::holdsIds);
  }

  @ParameterizedTest
  @CsvSource({"20000, true", "100000, false"})
  void numbersGetADictionaryOnAnEstimateOnlyIfItWillBeSmall(int distinct, boolean getsOne)
      throws IOException {
    Random random = new Random(1);
    add(
        Table.flat("required int32 v;", 100_000, (row, column) -> random.nextInt(distinct)),
        InputFormat.USUAL.withValues(InputFormat.Values.PLAIN));
    for (int copy = 0; copy < 20; copy++) {
      repeatLast();
    }

    Output output = compactUnchecked(Route.MERGE, job -> {});

    assertThat(output.dataPages(0)).allMatch(page -> page.holdsIds() == getsOne);
  }

  @Test
  void chunksOfDifferentCodecsShareOneDictionaryAndOneCodec() throws IOException {
    for (CompressionCodecName codec :
        List.of(
            CompressionCodecName.GZIP,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.BROTLI)) {
      add(
          Table.flat(
              "optional binary v (STRING);",
              500,
              (row, column) -> row % 2 == 0 ? "shared" : codec.name()),
          InputFormat.USUAL.withCodec(codec));
    }
    Output output = assertKeepsRows(Route.MERGE);
    assertThat(output.tiers()).containsExactly("page");
    assertThat(output.footer().row_groups).hasSize(1);
    assertThat(output.pages(0))
        .filteredOn(FileLayout.Page::isDictionary)
        .extracting(FileLayout.Page::valueCount)
        .containsExactly(5);
  }

  @OnEveryRoute
  void repeatedEntriesOfAnInputAreMerged(Route route) throws IOException {
    assertMergesTo(
        route, RawFile.strings(dictionary("a", "b", "a"), ids(2, 2, 1, 0)), "a", "b", "a");
  }

  @OnEveryRoute
  void zerosAndNaNPayloadsStayDistinctEntries(Route route) throws IOException {
    double quiet = Double.longBitsToDouble(0x7ff8000000000001L);
    double negative = Double.longBitsToDouble(0xfff8000000000002L);
    add(Table.flat("required double v;", 200, (row, column) -> row % 2 == 0 ? 0.0 : quiet));
    add(Table.flat("required double v;", 200, (row, column) -> row % 2 == 0 ? -0.0 : negative));
    assertThat(assertKeepsRows(route).rows().columns().get(0).stream().distinct()).hasSize(4);
  }

  @OnEveryRoute
  void aMergedDictionaryIsNotCalledSorted(Route route) throws IOException {
    Consumer<PageHeader> sorted = header -> header.dictionary_page_header.setIs_sorted(true);
    add(RawFile.longs(dictionary(5L, 6L).header(sorted), ids(1, 0, 1, 0, 1, 0, 1)));
    add(RawFile.longs(dictionary(1L, 2L).header(sorted), ids(1, 0, 1, 0, 1, 0, 1)));
    assertKeepsRows(route);
  }

  @OnEveryRoute
  void paddingAfterTheLastIdNeedNotBeAValidId(Route route) throws IOException {
    add(RawFile.longs(dictionary(9L), ids(0, 0, 0)));
    // One group of eight two-bit ids: 2, 0, 1, and five times 3.
    add(
        RawFile.longs(
            dictionary(1L, 2L, 3L),
            plain(0, 0, null, 0)
                .encodedAs(
                    Encoding.RLE_DICTIONARY, (byte) 2, (byte) 3, (byte) 0b11010010, (byte) 0xff)));
    assertThat(compact(route).rows().values(0)).containsExactly(9L, 9L, 3L, 1L, null, 2L);
  }

  @OnEveryRoute
  void theWidthOfIdsMayChangeWithEachPage(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(
            dictionary(10L, 20L, 30L),
            ids(0, 0, 0),
            ids(1, 1, 0),
            ids(2, 2, null),
            ids(9, 2, 1),
            ids(32, 1)),
        10L,
        10L,
        20L,
        10L,
        30L,
        null,
        30L,
        20L,
        20L);
  }

  @OnEveryRoute
  void aPageOfNullsNeedsNeitherIdsNorEntries(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(dictionary(), plain(null, null).encodedAs(Encoding.RLE_DICTIONARY)),
        null,
        null);
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "DECODE"})
  void anIdBeyondTheDictionaryIsRefused(Route route) throws IOException {
    add(RawFile.longs(dictionary(1L, 2L), ids(2, 0, 3)));
    add(RawFile.longs(dictionary(7L, 8L, 9L), ids(2, 0, 2)));
    assertRefuses(route);
  }

  @Test
  void aFullPageWhoseIdsKeepTheirMeaningIsCopied() throws IOException {
    Dice dice = new Dice(1);
    Path first =
        add(
            Table.flat("required int64 v;", 20_000, (row, column) -> (long) dice.below(100)),
            InputFormat.USUAL.withRows(20_000, 20_000));
    repeatLast();
    FileLayout input = FileLayout.of(first);
    byte[] ids = input.pages(input.chunks(0).get(0)).get(1).body();
    assertThat(assertKeepsRows(Route.MERGE).dataPages(0))
        .extracting(FileLayout.Page::body)
        .containsExactly(ids, ids);
  }

  @OnEveryRoute
  void aFalseClaimOfDictionaryPagesOnlyIsNotCarried(Route route) throws IOException {
    RawFile file =
        RawFile.longs(dictionary(1L), ids(0, 0), plain(2L))
            .chunks(
                chunk ->
                    chunk
                        .setEncodings(List.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE))
                        .setEncoding_stats(
                            List.of(
                                new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1),
                                new PageEncodingStats(
                                    PageType.DATA_PAGE, Encoding.RLE_DICTIONARY, 2))));
    Output output = assertMergesTo(route, file, 1L, 2L);
    assertThat(
            ParquetJavaReader.read(
                output.files().get(0), FilterApi.eq(FilterApi.longColumn("v"), 2L)))
        .isNotEmpty();
  }

  @OnEveryRoute
  void encodingsAreTakenFromThePagesWhenTheFooterListsNone(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(dictionary(1L, 2L), ids(1, 1, 0))
            .chunks(chunk -> chunk.setEncodings(List.of())),
        2L,
        1L);
  }

  @OnEveryRoute
  void bothNamesOfTheDictionaryEncodingStillAllowDictionaryFiltering(Route route)
      throws IOException {
    Integer[] many = IntStream.range(0, 400).mapToObj(i -> i % 2).toArray(Integer[]::new);
    add(
        RawFile.longs(
            dictionary(1L, 3L).labelled(Encoding.PLAIN_DICTIONARY),
            ids(1, many).labelled(Encoding.PLAIN_DICTIONARY),
            ids(1, many)));
    add(RawFile.longs(dictionary(1L, 3L), ids(1, many)));
    assertPrunedByDictionary(assertKeepsRows(route));
  }

  @Test
  void aPlainPageOfNullsDoesNotEndDictionaryFiltering() throws IOException {
    add(Table.flat("optional int64 v;", 1000, (row, column) -> 1 + row % 2 * 2L));
    add(RawFile.longs(plain(null, null, null)));
    assertPrunedByDictionary(assertKeepsRows(Route.MERGE));
  }

  /** The values are 1 and 3, so no bound can rule out 2. */
  private static void assertPrunedByDictionary(Output output) throws IOException {
    assertThat(
            ParquetJavaReader.read(
                output.files().get(0), FilterApi.eq(FilterApi.longColumn("v"), 2L)))
        .isEmpty();
  }
}
