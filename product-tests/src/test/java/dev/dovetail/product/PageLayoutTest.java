package dev.dovetail.product;

import static dev.dovetail.product.support.RawPage.dictionary;
import static dev.dovetail.product.support.RawPage.ids;
import static dev.dovetail.product.support.RawPage.plain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.Codecs;
import dev.dovetail.contract.internal.io.DuckDb;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.RawFile;
import dev.dovetail.product.support.RawPage;
import dev.dovetail.product.support.Route;
import dev.dovetail.product.support.Tamper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Unusual pages. Every compaction here also passes the structure check. */
class PageLayoutTest extends CompactionTest {
  private static final String LIST =
      "optional group v (LIST) { repeated group list { optional int64 element; } }";

  private static RawFile rowsAcrossPages(UnaryOperator<RawPage> version) {
    return RawFile.of(LIST)
        .rowGroup(
            version.apply(plain(1L, 2L, 3L).repetitions(0, 0, 1)),
            version.apply(plain(4L, 5L).repetitions(1, 1)),
            version.apply(plain(6L, 7L, null).repetitions(1, 0, 0)));
  }

  @OnEveryRoute
  void pagesThatSplitARowGetNoIndex(Route route) throws IOException {
    Output output =
        assertMergesTo(route, rowsAcrossPages(page -> page), 1L, 2L, 3L, 4L, 5L, 6L, 7L, null);
    assertThat(output.footer().num_rows).isEqualTo(8);
  }

  @OnEveryRoute
  void anIndexOverPagesThatSplitARowIsNotCarried(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.of(LIST)
            .rowGroup(plain(1L, 2L).repetitions(0, 1), plain(3L, 4L).repetitions(1, 0))
            .indexed(),
        1L,
        2L,
        3L,
        4L);
  }

  @Test
  void copiedV2PagesThatSplitARowGetNoIndex() throws IOException {
    add(rowsAcrossPages(RawPage::v2));
    Output output = compactUnchecked(Route.COPY, job -> {});
    assertThat(output.rows().differenceFrom(ParquetJavaReader.read(inputs))).isEmpty();
    assertThat(output.chunk(0).isSetOffset_index_offset()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "DECODE"})
  void v2PagesThatSplitARowAreCutAnew(Route route) throws IOException {
    assertMergesTo(route, rowsAcrossPages(RawPage::v2), 1L, 2L, 3L, 4L, 5L, 6L, 7L, null);
  }

  @OnEveryRoute
  void aRowGroupIsCutBetweenRowsEvenIfItsPagesAreNot(Route route) throws IOException {
    RawPage[] pages =
        IntStream.range(0, 200)
            .mapToObj(i -> plain((long) i, -1L, (long) -i).repetitions(i == 0 ? 0 : 1, 0, 1))
            .toArray(RawPage[]::new);
    add(RawFile.of(LIST).rowGroup(pages));
    assertThat(
            assertKeepsRows(route, route.write().targetFileSize(2000).rowGroupSize(1000))
                .result()
                .after()
                .rows())
        .isEqualTo(201);
  }

  @OnEveryRoute
  void aV2PageStoredUncompressedInACompressedChunkKeepsItsValues(Route route) throws IOException {
    RawPage raw =
        plain(7L, null, 8L)
            .v2()
            .storedBy(bytes -> bytes)
            .header(header -> header.data_page_header_v2.setIs_compressed(false));
    assertMergesTo(
        route, RawFile.longs(raw, plain(9L).v2()).codec(CompressionCodec.GZIP), 7L, null, 8L, 9L);
  }

  @OnEveryRoute
  void theCompressedFlagMeansNothingInAnUncompressedChunk(Route route) throws IOException {
    RawPage flagged =
        plain(7L, null).v2().header(header -> header.data_page_header_v2.setIs_compressed(true));
    assertMergesTo(route, RawFile.longs(flagged).codec(CompressionCodec.UNCOMPRESSED), 7L, null);
  }

  @OnEveryRoute
  void v2PagesWithoutValuesAreReadInBothForms(Route route) throws IOException {
    Output output =
        assertMergesTo(
            route,
            RawFile.longs(
                plain(null, null).v2().storedBy(bytes -> bytes), plain((Object) null).v2()),
            null,
            null,
            null);
    assertThat(output.dataPages(0))
        .extracting(FileLayout.Page::header)
        .filteredOn(
            header ->
                header.type == PageType.DATA_PAGE_V2
                    && header.compressed_page_size
                        == header.data_page_header_v2.definition_levels_byte_length)
        .noneMatch(header -> header.data_page_header_v2.is_compressed);
  }

  @OnEveryRoute
  void aNegativeNullCountInAV2PageIsRecounted(Route route) throws IOException {
    RawPage page =
        plain(1L, null, null).v2().header(header -> header.data_page_header_v2.setNum_nulls(-1));
    assertMergesTo(
        route,
        RawFile.longs(page).createdBy("parquet-mr version 1.16.0 (build 1)"),
        1L,
        null,
        null);
  }

  @OnEveryRoute
  void v1AndV2PagesMayAlternate(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(
            dictionary(1L, 2L), ids(1, 0, null), ids(1, 1).v2(), plain(3L), plain(null, 4L).v2()),
        1L,
        null,
        2L,
        3L,
        null,
        4L);
  }

  @Test
  void tinyPagesAreJoined() throws IOException {
    add(RawFile.longs(LongStream.range(0, 300).mapToObj(RawPage::plain).toArray(RawPage[]::new)));
    repeatLast();
    Output output = assertKeepsRows(Route.MERGE);
    assertThat(output.tiers()).containsExactly("page");
    assertThat(output.dataPages(0)).hasSize(1);
  }

  @OnEveryRoute
  void onlyColumnsInAForbiddenEncodingAreEncodedAnew(Route route) throws IOException {
    add(
        Table.flat(
            "required boolean flag; required int64 id;",
            3000,
            (row, column) -> column == 0 ? (Object) (row % 3 == 0) : (Object) (long) row),
        InputFormat.USUAL.withV2(true).withValues(InputFormat.Values.DELTA));
    repeatLast();
    Output output =
        assertKeepsRows(
            route, route.write().forbiddenEncodings(Set.of(dev.dovetail.format.meta.Encoding.RLE)));
    assertThat(output.encodings(0)).containsExactly(Encoding.PLAIN);
    assertThat(output.tiers()).contains(route.tier(), "row");
  }

  @OnEveryRoute
  void pagesWithoutValuesAreDroppedWithTheirIndexEntries(Route route) throws IOException {
    Path file = add(RawFile.longs(plain(), plain(1L, 2L), plain(), plain(3L), plain()).indexed());
    List<ByteBuffer> lows =
        Stream.of("", 1L, "", 3L, "").map(value -> ByteBuffer.wrap(RawFile.bytes(value))).toList();
    List<ByteBuffer> highs =
        Stream.of("", 2L, "", 3L, "").map(value -> ByteBuffer.wrap(RawFile.bytes(value))).toList();
    Tamper.with(
        file,
        it ->
            it.setColumnIndex(
                it.chunk(),
                new ColumnIndex(
                    List.of(true, false, true, false, true),
                    lows,
                    highs,
                    BoundaryOrder.ASCENDING)));
    repeatLast();
    assertThat(compact(route).rows().values(0)).containsExactly(1L, 2L, 3L, 1L, 2L, 3L);
  }

  @OnEveryRoute
  void rowGroupsWithoutRowsAreDropped(Route route) throws IOException {
    assertMergesTo(
        route, RawFile.longs().rowGroup(plain(1L)).rowGroup(dictionary()).rowGroup(plain()), 1L);
  }

  @OnEveryRoute
  void inputsWithoutRowsLeaveASchemaWithoutRowGroups(Route route) throws IOException {
    add(RawFile.longs());
    add(RawFile.of("optional int64 v;"));
    FileMetaData footer = compact(route).footer();
    assertThat(footer.row_groups).isEmpty();
    assertThat(footer.schema.get(1).name).isEqualTo("v");
  }

  @ParameterizedTest
  @EnumSource(names = "COPY", mode = EnumSource.Mode.EXCLUDE)
  void aPageIsNotChangedIfItsChecksumIsWrong(Route route) throws IOException {
    add(RawFile.longs(plain(1L, 2L).header(header -> header.crc++)));
    repeatLast();
    assertRefuses(route);
  }

  @ParameterizedTest
  @EnumSource(names = "COPY", mode = EnumSource.Mode.EXCLUDE)
  void aDictionaryIsNotChangedIfItsChecksumIsWrong(Route route) throws IOException {
    add(RawFile.longs(dictionary(1L, 2L).header(header -> header.crc++), ids(1, 0, 1)));
    add(RawFile.longs(dictionary(3L), ids(0, 0)));
    assertRefuses(route);
  }

  @Test
  void aPageThatIsCopiedUnreadKeepsItsChecksumEvenIfWrong() throws IOException {
    add(
        RawFile.of("required binary v;")
            .rowGroup(
                plain((Object) new Dice(1).bytes(17 << 20)).header(header -> header.setCrc(42))));
    assertThat(compactUnchecked(Route.COPY, job -> {}).pages(0))
        .extracting(page -> page.header().crc)
        .containsExactly(42);
  }

  @OnEveryRoute
  void pagesWithChecksumsStillHaveThem(Route route) throws IOException {
    assertThat(
            assertMergesTo(route, RawFile.longs(dictionary(1L), ids(0, 0), plain(2L)), 1L, 2L)
                .pages(0))
        .allMatch(page -> page.header().isSetCrc());
  }

  @OnEveryRoute
  void bitPackedLevelsBecomeRle(Route route) throws IOException {
    Output output =
        assertMergesTo(
            route,
            RawFile.of(LIST)
                .rowGroup(plain(1L, 2L, null, 3L, 4L).repetitions(0, 1, 0, 0, 1).bitPackedLevels()),
            1L,
            2L,
            null,
            3L,
            4L);
    assertThat(output.rows().differenceFrom(ParquetJavaReader.read(inputs))).isEmpty();
  }

  @OnEveryRoute
  void absentLevelsLabelledBitPackedNeedNoDecoding(Route route) throws IOException {
    Output output =
        assertMergesTo(
            route,
            RawFile.of("required int64 v;").rowGroup(plain(1L, 2L).bitPackedLevels()),
            1L,
            2L);
    assertThat(output.tiers()).containsExactly(route.tier());
  }

  @OnEveryRoute
  void deprecatedLz4IsReadFramedOrRawAndNeverWritten(Route route) throws IOException {
    RawPage raw =
        plain(3L, 3L, 3L).storedBy(bytes -> Codecs.compress(CompressionCodec.LZ4_RAW, bytes));
    Output output =
        assertMergesTo(
            route,
            RawFile.longs(plain(1L, 2L), raw).codec(CompressionCodec.LZ4),
            1L,
            2L,
            3L,
            3L,
            3L);
    assertThat(output.chunk(0).meta_data.codec)
        .isEqualTo(
            route.name().endsWith("RECOMPRESS") ? CompressionCodec.ZSTD : CompressionCodec.LZ4_RAW);
  }

  @OnEveryRoute
  void aGzipPageMayHoldSeveralMembers(Route route) throws IOException {
    RawPage page =
        plain(1L, 2L, 3L)
            .storedBy(
                bytes ->
                    RawPage.join(
                        Codecs.compress(CompressionCodec.GZIP, Arrays.copyOf(bytes, 11)),
                        Codecs.compress(
                            CompressionCodec.GZIP, Arrays.copyOfRange(bytes, 11, bytes.length))));
    assertMergesTo(route, RawFile.longs(page).codec(CompressionCodec.GZIP), 1L, 2L, 3L);
  }

  @ParameterizedTest
  @EnumSource(
      names = {"LZO", "UNCOMPRESSED"},
      mode = EnumSource.Mode.EXCLUDE)
  void aPageThatDecompressesToAnotherLengthIsRefused(CompressionCodec codec) throws IOException {
    for (int error : new int[] {-8, 8}) {
      inputs.clear();
      add(
          RawFile.longs(plain(1L, 2L, 3L).header(header -> header.uncompressed_page_size += error))
              .codec(codec));
      assertRefuses(Route.DECODE);
    }
  }

  @OnEveryRoute
  void pagesWhoseBodiesCannotBeJoinedKeepTheirValues(Route route) throws IOException {
    Table rows =
        Table.flat(
            "optional boolean a; optional boolean b; optional int32 c; optional double d; optional binary e; optional binary f;",
            101,
            (row, column) ->
                row % 11 == 0
                    ? null
                    : List.of(
                            row % 3 == 0,
                            row % 5 == 0,
                            row * row,
                            row / 7.0,
                            "text" + row,
                            "x".repeat(row))
                        .get(column));
    add(
        rows,
        InputFormat.USUAL
            .withRows(13, 50)
            .withValues(
                InputFormat.Values.PLAIN,
                InputFormat.Values.DELTA,
                InputFormat.Values.DELTA,
                InputFormat.Values.SPLIT,
                InputFormat.Values.DELTA,
                InputFormat.Values.SPLIT));
    assertThat(assertKeepsRows(route).tiers()).containsExactly(route.tier());
  }

  @OnEveryRoute
  void anIndexPageIsSkipped(Route route) throws IOException {
    RawPage index =
        plain(99L)
            .header(
                header ->
                    header
                        .setType(PageType.INDEX_PAGE)
                        .setData_page_header(null)
                        .setIndex_page_header(new org.apache.parquet.format.IndexPageHeader()));
    assertMergesTo(route, RawFile.longs(plain(1L), index, plain(2L)), 1L, 2L);
  }

  @OnEveryRoute
  void deltasOfUnsignedIntegersMayBeWiderThan32Bits(Route route) throws Exception {
    try (ValuesWriter deltas =
            new DeltaBinaryPackingValuesWriterForLong(64, 1024, new HeapByteBufferAllocator());
        DuckDb duckDb = new DuckDb()) {
      LongStream.of(0, 0xffffffffL, 1, 0xfffffffeL).forEach(deltas::writeLong);
      add(
          RawFile.of("optional int32 v (INTEGER(32,false));")
              .rowGroup(
                  plain(0, 0, 0, 0)
                      .encodedAs(Encoding.DELTA_BINARY_PACKED, Codecs.toArray(deltas.getBytes()))));
      duckDb.execute(
          "COPY (SELECT (CASE WHEN i % 2 = 0 THEN i ELSE 4294967295 - i END)::UINTEGER v FROM range(300) t(i)) TO "
              + DuckDb.literal(nextInput())
              + " (PARQUET_VERSION V2)");
      Output output = compact(route);
      assertThat(output.rows().values(0)).startsWith(0, -1, 1, -2);
      assertThat(duckDb.rows(output.files())).isEqualTo(duckDb.rows(inputs));
    }
  }
}
