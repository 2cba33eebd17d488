package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.DuckDb;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.InputFormat.Values;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.write.WriterVersion;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageType;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The writer version, the smallest encoding and codec levels. */
class FormatOptionsTest extends CompactionTest {
  private static final String FIELDS =
      "required int64 id; optional binary url (STRING); optional boolean flag; optional double reading; optional binary kind (STRING);";

  private static Table rows() {
    Dice dice = new Dice(1);
    return Table.flat(
        FIELDS,
        12_000,
        (row, column) ->
            switch (column) {
              case 0 -> 1_000_000_007L * 1000 + row * 3L;
              case 1 -> "https://example.com/a/rather/long/path/" + (100_000 + row);
              case 2 -> row % 50 == 0 ? null : (Object) (row / 1000 % 2 == 0);
              case 3 -> (double) (float) (20 + dice.below(1 << 20) / 1e6);
              default -> "kind " + dice.below(9);
            });
  }

  @OnEveryRoute
  void version1HasV1PagesInPlainAndDictionaryEncodings(Route route) throws IOException {
    add(
        rows(),
        InputFormat.USUAL
            .withV2(true)
            .withValues(Values.DELTA, Values.DELTA, Values.DELTA, Values.SPLIT, Values.DICTIONARY));
    add(rows());
    Output output = assertKeepsRows(route, route.write().writerVersion(WriterVersion.V1));
    for (int column = 0; column < 5; column++) {
      assertThat(output.dataPages(column))
          .allMatch(
              page ->
                  page.header().type == PageType.DATA_PAGE
                      && (page.holdsIds() || page.encoding() == Encoding.PLAIN));
    }
  }

  @OnEveryRoute
  void version2HasV2PagesWithDeltasWhereNoDictionaryPays(Route route) throws IOException {
    add(rows());
    Output output = assertKeepsRows(route, route.write().writerVersion(WriterVersion.V2));
    List<Encoding> expected =
        List.of(
            Encoding.DELTA_BINARY_PACKED,
            Encoding.DELTA_BYTE_ARRAY,
            Encoding.RLE,
            Encoding.PLAIN,
            Encoding.RLE_DICTIONARY);
    for (int column = 0; column < 5; column++) {
      assertThat(output.dataPages(column))
          .allMatch(page -> page.header().type == PageType.DATA_PAGE_V2);
      assertThat(output.encodings(column)).containsExactly(expected.get(column));
    }
  }

  @ParameterizedTest
  @EnumSource
  void pagesAlreadyInTheVersionAreNotDecoded(WriterVersion version) throws IOException {
    add(rows(), InputFormat.USUAL.withV2(version == WriterVersion.V2));
    repeatLast();
    for (Route route : List.of(Route.COPY, Route.MERGE)) {
      assertThat(compact(route, route.write().writerVersion(version)).tiers())
          .containsExactly(route.tier());
    }
  }

  @Test
  void theSmallestEncodingBeatsBothVersionsInEveryColumnAndSuitsSpark() throws IOException {
    add(rows());
    Output smallest =
        assertKeepsRows(Route.RECOMPRESS, Route.RECOMPRESS.write().smallestEncoding(Set.of()));
    for (WriterVersion version : WriterVersion.values()) {
      Output other = compact(Route.DECODE, Route.RECOMPRESS.write().writerVersion(version));
      for (int column = 0; column < 5; column++) {
        long rival = other.chunk(column).meta_data.total_compressed_size;
        // The page formats differ by a few bytes of header and levels.
        assertThat(smallest.chunk(column).meta_data.total_compressed_size)
            .as("column %d", column)
            .isLessThan(rival + rival / 50 + 64);
        assertThat(smallest.encodings(column)).doesNotContain(Encoding.BYTE_STREAM_SPLIT);
      }
    }
    assertThat(smallest.encodings(0)).containsExactly(Encoding.DELTA_BINARY_PACKED);
  }

  @Test
  void theSmallestEncodingOfBinaryDecimalsIsOneThatDuckDbReads() throws Exception {
    Dice dice = new Dice(1);
    add(
        Table.flat(
            "required binary v (DECIMAL(30,2));",
            3000,
            (row, column) -> dice.bytes(1 + dice.below(11))));
    try (DuckDb duckDb = new DuckDb()) {
      assertThat(
              duckDb.rows(
                  compact(Route.COPY, Route.COPY.write().smallestEncoding(Set.of())).files()))
          .isEqualTo(duckDb.rows(inputs));
    }
  }

  @Test
  void byteStreamSplitIsNeverChosenForFixedLengthsWhichDuckDbRefuses() throws IOException {
    Dice dice = new Dice(1);
    add(
        Table.flat(
            "required fixed_len_byte_array(4) v;",
            5000,
            (row, column) ->
                new byte[] {(byte) dice.below(256), (byte) (row >> 8), (byte) dice.below(256), 7}));
    WriteOptions.Builder write =
        Route.RECOMPRESS
            .write()
            .smallestEncoding(Set.of(dev.dovetail.format.meta.Encoding.BYTE_STREAM_SPLIT));
    assertThat(assertKeepsRows(Route.RECOMPRESS, write).encodings(0))
        .doesNotContain(Encoding.BYTE_STREAM_SPLIT);
  }

  @Test
  void byteStreamSplitIsChosenOnlyWhenAllowed() throws IOException {
    add(rows());
    Output output =
        assertKeepsRows(
            Route.RECOMPRESS,
            Route.RECOMPRESS
                .write()
                .smallestEncoding(Set.of(dev.dovetail.format.meta.Encoding.BYTE_STREAM_SPLIT)));
    assertThat(output.encodings(3)).containsExactly(Encoding.BYTE_STREAM_SPLIT);
  }

  @ParameterizedTest
  @CsvSource({"zstd:-5, zstd:12", "gzip:1, gzip:9", "brotli:0, brotli:6", "lz4:0, lz4:9"})
  void aHigherLevelGivesASmallerFileWithoutDecoding(String low, String high) throws IOException {
    add(rows(), InputFormat.USUAL.withRows(20_000, 20_000));
    Output fast = recompress(low);
    useAsInput(fast);
    Output small = recompress(high);
    assertThat(small.result().after().bytes()).isLessThan(fast.result().after().bytes());
    assertThat(small.tiers()).containsExactly("rowgroup");
  }

  @Test
  void theMarkerOfALevelMakesASecondRunCopy() throws IOException {
    add(rows(), InputFormat.USUAL.withRows(20_000, 20_000));
    Output fast = recompress("zstd:-5");
    assertThat(marker(fast)).contains(Compression.parse("zstd:-5").marker());
    useAsInput(fast);
    // Pages of one level under the marker of another stay as they are only if they are copied.
    FileLayout.editFooter(
        inputs.get(0),
        footer ->
            footer.setKey_value_metadata(
                List.of(
                    new KeyValue(Compression.FOOTER_KEY)
                        .setValue(Compression.parse("zstd:12").marker()))));
    Output again = recompress("zstd:12");
    assertThat(again.pages(1).get(0).body()).isEqualTo(fast.pages(1).get(0).body());
    assertThat(marker(again)).contains(Compression.parse("zstd:12").marker());
  }

  @Test
  void withoutALevelPagesAreCopiedAndNoFalseMarkerIsLeft() throws IOException {
    add(rows(), InputFormat.USUAL.withRows(20_000, 20_000));
    Output fast = recompress("zstd:-5");
    useAsInput(fast);
    add(rows(), InputFormat.USUAL.withCodec(CompressionCodecName.ZSTD));
    Output mixed = recompress("zstd");
    assertThat(mixed.pages(1).get(0).body()).isEqualTo(fast.pages(1).get(0).body());
    assertThat(marker(mixed)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"V1", "V2"})
  void filesFromDuckDbStayOnTheCopyingTiers(String version) throws Exception {
    try (DuckDb duckDb = new DuckDb()) {
      for (int i = 0; i < 3; i++) {
        duckDb.execute(
            "COPY (SELECT i + %d id, 'kind ' || i %% 7 kind, md5(i::VARCHAR) hash, i / 7 ratio, i %% 3 = 0 flag, (i / 100)::DECIMAL(25,2) amount, DATE '2020-01-01' + (i %% 99)::INT AS day, CASE WHEN i %% 5 > 0 THEN range(i %% 4) END list, {'a': nullif(i %% 3, 0)} struct FROM range(3000) t(i)) TO %s (PARQUET_VERSION %s)"
                .formatted(i * 3000, DuckDb.literal(nextInput()), version));
      }
      for (Route route : EnumSet.complementOf(EnumSet.of(Route.DECODE))) {
        Output output = compact(route);
        assertThat(output.tiers()).containsExactly(route.tier());
        assertThat(duckDb.rows(output.files())).isEqualTo(duckDb.rows(inputs));
      }
    }
  }

  private Output recompress(String codec) throws IOException {
    return assertKeepsRows(Route.COPY, Route.COPY.write().compression(Compression.parse(codec)));
  }

  private void useAsInput(Output output) throws IOException {
    inputs.clear();
    Files.copy(output.files().get(0), nextInput(), StandardCopyOption.REPLACE_EXISTING);
  }

  private static Optional<String> marker(Output output) throws IOException {
    return Stream.ofNullable(output.footer().key_value_metadata)
        .flatMap(List::stream)
        .filter(entry -> entry.key.equals(Compression.FOOTER_KEY))
        .map(entry -> entry.value)
        .findFirst();
  }
}
