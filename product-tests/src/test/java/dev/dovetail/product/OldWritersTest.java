package dev.dovetail.product;

import static dev.dovetail.product.support.RawFile.bounds;
import static dev.dovetail.product.support.RawFile.deprecatedBounds;
import static dev.dovetail.product.support.RawPage.dictionary;
import static dev.dovetail.product.support.RawPage.ids;
import static dev.dovetail.product.support.RawPage.plain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.io.Codecs;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.RawFile;
import dev.dovetail.product.support.RawPage;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.CorruptStatistics;
import org.apache.parquet.VersionParser;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that readers forgive by looking at {@code created_by}, which a rewrite replaces. */
class OldWritersTest extends CompactionTest {
  private static Stream<Arguments> onEveryRoute(String... writers) {
    return Arrays.stream(writers)
        .flatMap(writer -> Arrays.stream(Route.values()).map(route -> Arguments.of(route, writer)));
  }

  static Stream<Arguments> beforeParquetMr18() {
    return onEveryRoute("parquet-mr version 1.7.0 (build abc)", "parquet-mr", "some writer", null);
  }

  @ParameterizedTest
  @MethodSource("beforeParquetMr18")
  void garbledBinaryBoundsLeaveFooterAndPageHeaders(Route route, String writer) throws IOException {
    Statistics garbled = deprecatedBounds("m", "m").setNull_count(0);
    RawPage page = plain("a", "z").header(header -> header.data_page_header.setStatistics(garbled));
    assertMergesTo(
        route,
        RawFile.strings(page)
            .statistics(garbled)
            .createdBy(writer)
            .footer(FileMetaData::unsetColumn_orders),
        "a",
        "z");
  }

  @ParameterizedTest
  @MethodSource("beforeParquetMr18")
  void deltaPagesThatDependOnTheirPredecessorAreDecodedInSequence(Route route, String writer)
      throws IOException {
    RawFile file =
        RawFile.strings(prefixed(0, "dovetail"), prefixed(4, "cote"), prefixed(5, "ot"))
            .createdBy(writer);
    assertThat(assertMergesTo(route, file, "dovetail", "dovecote", "dovecot").tiers())
        .containsExactly("row");
  }

  private static RawPage prefixed(int shared, String suffix) throws IOException {
    ByteBufferAllocator heap = new HeapByteBufferAllocator();
    try (ValuesWriter prefixes = new DeltaBinaryPackingValuesWriterForInteger(64, 1024, heap);
        ValuesWriter suffixes = new DeltaLengthByteArrayValuesWriter(64, 1024, heap)) {
      prefixes.writeInteger(shared);
      suffixes.writeBytes(Binary.fromString(suffix));
      return plain(suffix)
          .encodedAs(
              Encoding.DELTA_BYTE_ARRAY,
              Codecs.toArray(BytesInput.concat(prefixes.getBytes(), suffixes.getBytes())));
    }
  }

  static Stream<Arguments> beforeParquetMr129() {
    return onEveryRoute("parquet-mr version 1.2.8", "parquet-mr");
  }

  @ParameterizedTest
  @MethodSource("beforeParquetMr129")
  void aChunkSizeThatLeavesOutTheDictionaryHeaderCutsNothingOff(Route route, String writer)
      throws IOException {
    RawFile file =
        RawFile.of("optional binary a (STRING); optional binary b (STRING);")
            .rowGroup(dictionary("x", "y"), ids(1, 0, 1), ids(1, 1, null))
            .createdBy(writer)
            .chunks(chunk -> chunk.total_compressed_size -= 15);
    assertThat(assertMergesTo(route, file, "x", "y", "y", null).rows().values(1))
        .hasSize(8)
        .endsWith("y", (Object) null);
  }

  static Stream<Arguments> beforeArrow3() {
    return onEveryRoute("parquet-cpp version 1.5.1-SNAPSHOT", "parquet-cpp-arrow version 2.0.0");
  }

  @ParameterizedTest
  @MethodSource("beforeArrow3")
  void compressedV2PagesThatDenyItGetATrueFlag(Route route, String writer) throws IOException {
    RawPage page =
        plain(7L, null, 7L, 7L)
            .v2()
            .header(header -> header.data_page_header_v2.setIs_compressed(false));
    assertMergesTo(route, RawFile.longs(page).createdBy(writer), 7L, null, 7L, 7L);
  }

  @OnEveryRoute
  void int96FilesKeepTheirSideOfTheParquetMrPrefixAndAreNotMixed(Route route) throws IOException {
    List<String> writers =
        List.of(
            "parquet-mr version 1.13.1 (build a)",
            "impala version 3.4.0 (build b)",
            "parquet-mr-trino version 450 (build c)",
            PYARROW);
    for (String writer : writers) {
      add(
          RawFile.of("required int96 t;")
              .rowGroup(plain(writer.startsWith("parquet-mr") ? "java writers" : "other writer"))
              .createdBy(writer));
    }
    Map<Boolean, List<Object>> byPrefix = new HashMap<>();
    for (Path file : compact(route).files()) {
      byPrefix.put(
          FileLayout.of(file).footer().created_by.startsWith("parquet-mr"),
          ParquetJavaReader.read(List.of(file)).values(0));
    }
    assertThat(byPrefix)
        .isEqualTo(
            Map.of(
                true,
                Collections.nCopies(2, Binary.fromString("java writers")),
                false,
                Collections.nCopies(2, Binary.fromString("other writer"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"required int96 t;", "required fixed_len_byte_array(12) t;"})
  void ourOwnNameParsesAndTurnsOnNoWorkaround(String field) throws Exception {
    add(column(field, "twelve bytes"));
    repeatLast();
    String createdBy = compact(Route.MERGE).footer().created_by;
    assertThat(VersionParser.parse(createdBy).application).endsWith("dovetail");
    assertThat(CorruptStatistics.shouldIgnoreStatistics(createdBy, PrimitiveTypeName.BINARY))
        .isFalse();
    assertThat(
            CorruptDeltaByteArrays.requiresSequentialReads(
                createdBy, org.apache.parquet.column.Encoding.DELTA_BYTE_ARRAY))
        .isFalse();
  }

  static Stream<Arguments> beforeUnsignedOrders() {
    return onEveryRoute("parquet-mr version 1.9.0 (build abc)", "parquet-cpp version 1.2.0");
  }

  @ParameterizedTest
  @MethodSource("beforeUnsignedOrders")
  void boundsFromBeforeUnsignedOrdersAreNotCarried(Route route, String writer) throws IOException {
    // These are in order as unsigned too, so only the writer's version shows that they are false.
    assertMergesTo(
        route,
        RawFile.strings(plain("a", "b", "é")).statistics(bounds("a", "b")).createdBy(writer),
        "a",
        "b",
        "é");
  }

  @OnEveryRoute
  void parquetCppsBinaryDecimalBoundsAreNotCarried(Route route) throws IOException {
    byte[] low = {0, 1};
    byte[] middle = {0, 100};
    byte[] high = {0, (byte) 200};
    add(
        RawFile.of("required fixed_len_byte_array(2) v (DECIMAL(4,0));")
            .rowGroup(plain(low, middle, high))
            .statistics(bounds(low, middle))
            .createdBy("parquet-cpp version 1.5.1"));
    repeatLast();
    assertKeepsRows(route);
  }
}
