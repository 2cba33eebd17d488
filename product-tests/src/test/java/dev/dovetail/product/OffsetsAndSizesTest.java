package dev.dovetail.product;

import static dev.dovetail.product.support.RawPage.dictionary;
import static dev.dovetail.product.support.RawPage.ids;
import static dev.dovetail.product.support.RawPage.plain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.RawFile;
import dev.dovetail.product.support.RawPage;
import dev.dovetail.product.support.Route;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Offsets, sizes and counts in the footer. The structure check holds the output's against its
 * pages.
 */
class OffsetsAndSizesTest extends CompactionTest {
  @OnEveryRoute
  void aDictionaryIsFoundWithoutItsOffset(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(dictionary(1L, 2L), ids(1, 1, 0))
            .chunks(
                chunk ->
                    chunk
                        .setData_page_offset(chunk.dictionary_page_offset)
                        .unsetDictionary_page_offset()),
        2L,
        1L);
  }

  @OnEveryRoute
  void aDictionaryOffsetOfZeroMeansNone(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(plain(1L, 2L)).chunks(chunk -> chunk.setDictionary_page_offset(0)),
        1L,
        2L);
  }

  @OnEveryRoute
  void aDataOffsetOfZeroLeavesTheDictionaryOffsetInCharge(Route route) throws IOException {
    assertMergesTo(
        route,
        RawFile.longs(dictionary())
            .rowGroup(dictionary(5L), ids(0, 0))
            .chunks(chunk -> chunk.setData_page_offset(0)),
        5L);
  }

  @OnEveryRoute
  void staleOffsetsAreNotCarriedSoSplitsFindEveryRowGroup(Route route) throws IOException {
    RawFile file =
        RawFile.of("optional int64 a; optional int64 b;")
            .rowGroup(plain(1L))
            .rowGroup(plain(2L))
            .rowGroup(plain(3L))
            .chunks(chunk -> chunk.setIndex_page_offset(0))
            .footer(
                footer ->
                    footer.row_groups.forEach(
                        group ->
                            group
                                .setFile_offset(4)
                                .setTotal_compressed_size(1 << 20)
                                .setTotal_byte_size(1)
                                .columns
                                .forEach(chunk -> chunk.setFile_offset(77))));
    assertMergesTo(route, file, 1L, 2L, 3L);
  }

  @OnEveryRoute
  void rowGroupOffsetsAndSizesFollowADroppedColumn(Route route) throws IOException {
    add(
        Table.flat(
            "required int64 a; required int64 b;",
            3000,
            (row, column) -> column == 0 ? row * 7919L : 5L),
        InputFormat.USUAL.withRows(100, 300));
    Table rows = compact(route, job -> job.dropColumns(List.of("a"))).rows();
    assertThat(rows.differenceFrom(Table.flat("required int64 b;", 3000, (row, column) -> 5L)))
        .isEmpty();
  }

  @OnEveryRoute
  void theOffsetIndexFollowsPagesWhoseHeadersChangeLength(Route route) throws IOException {
    add(
        Table.flat(
            "optional int64 a; optional binary b;",
            45_000,
            (row, column) -> column == 0 ? (Object) (row % 9L) : "same"),
        InputFormat.USUAL
            .withCodec(CompressionCodecName.UNCOMPRESSED)
            .withValues(InputFormat.Values.DICTIONARY, InputFormat.Values.PLAIN)
            .withRows(20_000, 30_000));
    Output output = assertKeepsRows(route);
    assertThat(output.layout().offsetIndex(output.chunk(1)).page_locations).hasSizeGreaterThan(1);
  }

  @OnEveryRoute
  void theFootersOwnRowCountIsIgnored(Route route) throws IOException {
    Output output =
        assertMergesTo(
            route,
            RawFile.longs(plain(1L, 2L, 3L)).footer(footer -> footer.setNum_rows(0).setVersion(2)),
            1L,
            2L,
            3L);
    assertThat(output.footer().num_rows).isEqualTo(6);
  }

  @Test
  void aFileWhoseChunksLieElsewhereIsNotRewritten() throws IOException {
    add(
        RawFile.longs(plain(1L))
            .footer(
                footer -> footer.row_groups.get(0).columns.get(0).setFile_path("other.parquet")));
    CompactionResult result = compactUnchecked(Route.MERGE, job -> {}).result();
    assertThat(result.skipped())
        .singleElement()
        .matches(skip -> skip.file().endsWith(inputs.get(0).getFileName().toString()));
    assertThat(result.after().rows()).isZero();
  }

  @Test
  void aLeafThatCallsItselfAMapIsRefused() throws IOException {
    add(
        RawFile.longs(plain(1L))
            .footer(footer -> footer.schema.get(1).setLogicalType(LogicalType.MAP(new MapType()))));
    assertRefuses(Route.COPY);
  }

  @Test
  void ordinalsAreRenumberedAndNeverWrap() throws IOException {
    RawFile file =
        RawFile.of("required int32 v;")
            .codec(CompressionCodec.UNCOMPRESSED)
            .footer(footer -> footer.row_groups.forEach(group -> group.setOrdinal((short) 7)));
    IntStream.range(0, 3300).forEach(i -> file.rowGroup(plain(i)));
    add(file);
    for (int i = 1; i < 10; i++) {
      repeatLast();
    }
    List<RowGroup> groups = compactUnchecked(Route.COPY, job -> {}).footer().row_groups;
    assertThat(groups).hasSize(33_000);
    assertThat(
            IntStream.range(0, groups.size())
                .filter(i -> groups.get(i).isSetOrdinal() && groups.get(i).ordinal != i))
        .isEmpty();
  }

  @Test
  void aChunkMayHaveMorePagesThanAShortCounts() throws IOException {
    add(
        RawFile.longs(LongStream.range(0, 33_000).mapToObj(RawPage::plain).toArray(RawPage[]::new))
            .codec(CompressionCodec.UNCOMPRESSED)
            .indexed());
    assertKeepsRows(Route.COPY);
  }

  @Test
  void mergedRowGroupsHoldFewerThan2To31Values() throws IOException {
    int count = 1 << 24;
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    run.write(0);
    BytesUtils.writeUnsignedVarInt(count << 1, run);
    RawPage page =
        plain()
            .encodedAs(Encoding.RLE_DICTIONARY, run.toByteArray())
            .header(header -> header.data_page_header.setNum_values(count));
    add(
        RawFile.of("required int32 v;")
            .rowGroup(
                Stream.concat(Stream.of(dictionary(1)), Collections.nCopies(65, page).stream())
                    .toArray(RawPage[]::new)));
    repeatLast();
    List<RowGroup> groups = compactUnchecked(Route.MERGE, job -> {}).footer().row_groups;
    assertThat(groups).allMatch(group -> group.num_rows <= Integer.MAX_VALUE);
    assertThat(groups.stream().mapToLong(group -> group.num_rows).sum()).isEqualTo(130L * count);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void mergedStringsDecodeToLessThan2GibPerChunk(boolean footerGivesLength) throws IOException {
    int length = 1 << 20;
    Integer[] zeros = Collections.nCopies(700, 0).toArray(Integer[]::new);
    add(
        RawFile.of("repeated binary v (STRING);")
            .rowGroup(dictionary("x".repeat(length)), ids(0, zeros))
            .chunks(
                chunk ->
                    chunk.setSize_statistics(
                        footerGivesLength
                            ? new SizeStatistics().setUnencoded_byte_array_data_bytes(700L * length)
                            : null)));
    for (int i = 0; i < 3; i++) {
      repeatLast();
    }
    Output output = compactUnchecked(Route.MERGE, job -> {});
    assertThat(output.footer().num_rows).isEqualTo(2800);
    assertThat(output.footer().row_groups)
        .allMatch(group -> group.num_rows * length <= Integer.MAX_VALUE);
  }

  @Test
  void copiedRowGroupsNeverAddUpToAFooterThatTrinoRefuses() throws IOException {
    RawFile file =
        RawFile.of(
                IntStream.range(0, 10)
                    .mapToObj(i -> "required int32 " + "c".repeat(2000) + i + ";")
                    .collect(Collectors.joining()))
            .codec(CompressionCodec.UNCOMPRESSED);
    IntStream.range(0, 100).forEach(i -> file.rowGroup(plain(i)));
    add(file);
    for (int i = 1; i < 10; i++) {
      repeatLast();
    }
    Output output = compactUnchecked(Route.COPY, job -> {});
    assertThat(output.rows().values(9))
        .isEqualTo(IntStream.range(0, 1000).mapToObj(i -> i % 100).toList());
    for (Path written : output.files()) {
      FileLayout layout = FileLayout.of(written);
      assertThat(layout.bytes().length - layout.footerStart()).isLessThan(15 << 20);
    }
  }
}
