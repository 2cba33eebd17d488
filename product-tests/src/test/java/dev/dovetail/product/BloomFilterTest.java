package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.RawPage;
import dev.dovetail.product.support.Route;
import dev.dovetail.product.support.Tamper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Bloom filters. The structure check looks up every value, so no false negative passes. */
class BloomFilterTest extends CompactionTest {
  private static final String LONGS = "optional int64 v;";
  private static final InputFormat FILTERED =
      InputFormat.USUAL.withExtras(InputFormat.Extra.values());

  private static Table evenNumbers(int first, int count) {
    return Table.flat(LONGS, count, (row, column) -> 2L * (first + row));
  }

  /** Adds a file of even numbers, with a true filter of any number of blocks. */
  private Path addFiltered(int first, int count, int filterBytes) throws IOException {
    Path file = add(evenNumbers(first, count));
    BloomFilter filter = new BlockSplitBloomFilter(new byte[filterBytes]);
    LongStream.range(first, (long) first + count)
        .forEach(i -> filter.insertHash(filter.hash(2 * i)));
    ByteArrayOutputStream stored = header(filterBytes);
    filter.writeTo(stored);
    Tamper.with(file, it -> it.setBloomFilter(it.chunk(), stored.toByteArray()));
    return file;
  }

  private static ByteArrayOutputStream header(int size) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeBloomFilterHeader(
        new BloomFilterHeader(
            size,
            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
            BloomFilterHash.XXHASH(new XxHash()),
            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
        out);
    return out;
  }

  private static void assertRulesOutOddNumbers(BloomFilter filter) {
    assertThat(
            LongStream.range(0, 10_000)
                .filter(i -> filter.findHash(filter.hash(2 * i + 1)))
                .count())
        .isLessThan(200);
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY", "RECOMPRESS"})
  void aCopyCarriesTheFilterBitForBit(Route route) throws IOException {
    FileLayout input = FileLayout.of(addFiltered(0, 1000, 1 << 14));
    repeatLast();
    Output output = assertKeepsRows(route);
    assertThat(output.bloomFilter(0).filter())
        .isEqualTo(input.bloomFilter(input.chunks(0).get(0)).filter());
    assertThat(output.tiers()).containsExactly("rowgroup");
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "DECODE"})
  void aMergedFilterCoversInputsThatHadNone(Route route) throws IOException {
    addFiltered(0, 1000, 2048);
    add(evenNumbers(1000, 1000));
    assertRulesOutOddNumbers(assertKeepsRows(route).bloomFilter(0).filter());
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "DECODE"})
  void manySmallFiltersBecomeOneThatIsNotSaturated(Route route) throws IOException {
    for (int i = 0; i < 30; i++) {
      addFiltered(i * 500, 500, 1024 << i % 3);
    }
    FileLayout.StoredFilter merged = assertKeepsRows(route).bloomFilter(0);
    assertRulesOutOddNumbers(merged.filter());
    assertThat(merged.bitsetBytes())
        .isLessThanOrEqualTo(
            2 * Integer.highestOneBit(BlockSplitBloomFilter.optimalNumOfBits(15_000, 0.01) / 4));
  }

  @Test
  void aFloat16FilterIsNotExtendedToRowsThatDuckDbFoundWithoutOne() throws IOException {
    Table halves =
        column(
            "required fixed_len_byte_array(2) v (FLOAT16);",
            new byte[] {0, 60},
            new byte[] {0, 64});
    add(halves, FILTERED.withValues(InputFormat.Values.PLAIN));
    repeatLast();
    assertThat(assertKeepsRows(Route.MERGE).chunk(0).meta_data.isSetBloom_filter_offset()).isTrue();
    add(halves);
    assertThat(assertKeepsRows(Route.MERGE).chunk(0).meta_data.isSetBloom_filter_offset())
        .isFalse();
  }

  @Test
  void oversizedFiltersShrinkWithoutLosingAValue() throws IOException {
    addFiltered(0, 300, 1 << 20);
    addFiltered(300, 300, 1 << 19);
    FileLayout.StoredFilter merged = assertKeepsRows(Route.MERGE).bloomFilter(0);
    assertRulesOutOddNumbers(merged.filter());
    assertThat(merged.bitsetBytes()).isLessThanOrEqualTo(2048);
  }

  @OnEveryRoute
  void aSizeThatIsNoPowerOfTwoIsNeverWritten(Route route) throws IOException {
    addFiltered(0, 50, 96);
    repeatLast();
    assertKeepsRows(route);
  }

  @OnEveryRoute
  void aFilterIsRebuiltWhenItsColumnIsWidened(Route route) throws IOException {
    add(
        Table.flat(
            "required int32 i; required float f;",
            300,
            (row, column) -> column == 0 ? (Object) (-row) : (Object) (row / 3f)),
        FILTERED);
    add(
        Table.flat(
            "required int64 i; required double f;",
            300,
            (row, column) -> column == 0 ? (Object) (long) row : (Object) (row / 7.0)),
        FILTERED);
    Output output = compact(route, job -> job.mergeSchemas(true));
    BloomFilter integers = output.bloomFilter(0).filter();
    BloomFilter floats = output.bloomFilter(1).filter();
    assertThat(integers.findHash(integers.hash(-299L))).isTrue();
    assertThat(floats.findHash(floats.hash((double) (1 / 3f)))).isTrue();
  }

  @Test
  void eitherZeroPutsBothInANewFilter() throws IOException {
    add(column("required double v;", -0.0, 5.0));
    BloomFilter filter =
        compact(Route.MERGE, job -> job.bloomFilters(List.of("v"))).bloomFilter(0).filter();
    assertThat(filter.findHash(filter.hash(0.0))).isTrue();
  }

  @OnEveryRoute
  void aMissingLengthIsTakenFromTheHeaderAndWritten(Route route) throws IOException {
    Tamper.with(addFiltered(0, 1000, 2048), it -> it.chunk().meta_data.unsetBloom_filter_length());
    repeatLast();
    assertRulesOutOddNumbers(assertKeepsRows(route).bloomFilter(0).filter());
  }

  @OnEveryRoute
  void aFilterWithAnUnknownHashIsNotCarried(Route route) throws IOException {
    byte[] header = header(32).toByteArray();
    // After the size and the algorithm comes the hash: a union whose first member is XXH64.
    assertThat(header[7]).isEqualTo((byte) 0x1c);
    header[7] = 0x2c;
    Tamper.with(
        add(evenNumbers(0, 10)),
        it -> it.setBloomFilter(it.chunk(), RawPage.join(header, new byte[32])));
    repeatLast();
    assertKeepsRows(route);
  }

  @OnEveryRoute
  void onlyTheColumnsNamedGetNewFilters(Route route) throws IOException {
    add(
        Table.flat(
            "optional int64 few; optional int64 many; optional int64 other;",
            5000,
            (row, column) -> 2L * (column == 0 ? row % 100 : row)));
    repeatLast();
    Output output = compact(route, job -> job.bloomFilters(List.of("few", "many")));
    assertRulesOutOddNumbers(output.bloomFilter(0).filter());
    assertRulesOutOddNumbers(output.bloomFilter(1).filter());
    assertThat(output.bloomFilter(0).bitsetBytes()).isLessThanOrEqualTo(512);
    assertThat(output.chunk(2).meta_data.isSetBloom_filter_offset()).isFalse();
    assertThat(output.tiers()).contains(route.tier());
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY", "MERGE"})
  void theDictionarySufficesForANewFilter(Route route) throws IOException {
    add(Table.flat("optional binary v (STRING);", 5000, (row, column) -> "value " + row % 100));
    repeatLast();
    Output output = compact(route, job -> job.bloomFilters(List.of("v")));
    assertThat(output.bloomFilter(0).bitsetBytes()).isLessThanOrEqualTo(512);
    assertThat(output.tiers()).doesNotContain("row");
  }
}
