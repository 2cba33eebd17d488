package dev.dovetail.engine.inspect;

import static org.apache.parquet.filter2.predicate.FilterApi.and;
import static org.apache.parquet.filter2.predicate.FilterApi.binaryColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.doubleColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.eq;
import static org.apache.parquet.filter2.predicate.FilterApi.gt;
import static org.apache.parquet.filter2.predicate.FilterApi.gtEq;
import static org.apache.parquet.filter2.predicate.FilterApi.intColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.longColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.lt;
import static org.apache.parquet.filter2.predicate.FilterApi.ltEq;
import static org.apache.parquet.filter2.predicate.FilterApi.notEq;
import static org.apache.parquet.filter2.predicate.FilterApi.or;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ProbeTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message m {
            required int32 id;
            optional binary city (STRING);
            required int64 scattered;
            required int32 day (DATE);
            required int32 price (DECIMAL(7,2));
            required int64 at (TIMESTAMP(MILLIS,true));
            optional group box { optional double weight; }
            repeated int32 tags;
          }
          """);
  private static final int FILES = 3;
  private static final int ROWS = 3000;

  @TempDir static Path folder;
  private static final List<Path> files = new ArrayList<>();

  /** Three files of three row groups, whose columns have pages of different lengths. */
  @BeforeAll
  static void writeFiles() throws IOException {
    for (int part = 0; part < FILES; part++) {
      Path file = Files.createDirectory(folder.resolve("part=" + part)).resolve("a.parquet");
      files.add(file);
      try (ParquetWriter<Group> writer =
          ExampleParquetWriter.builder(new LocalOutputFile(file))
              .withConf(new PlainParquetConfiguration())
              .withType(SCHEMA)
              .withRowGroupRowCountLimit(1000)
              .withPageSize(700)
              .withMinRowCountForPageSizeCheck(10)
              .withDictionaryEncoding("scattered", false)
              .withBloomFilterEnabled("scattered", true)
              .withBloomFilterNDV("scattered", 1000)
              .build()) {
        for (int id = part * ROWS; id < (part + 1) * ROWS; id++) {
          writer.write(row(id));
        }
      }
    }
  }

  private static Group row(int id) {
    Group row =
        new SimpleGroup(SCHEMA)
            .append("id", id)
            .append("scattered", id * 7919L % 10_007)
            .append("day", id / 400)
            .append("price", id % 2000)
            .append("at", id * 1000L);
    if (id < 7000 || id > 8300) {
      row.append("city", id % 3 == 0 ? "Aarhus" : id % 3 == 1 ? "Zürich" : "City " + id / 1500);
      row.addGroup("box").append("weight", id / 4.0);
    }
    IntStream.range(0, id % 4).forEach(tag -> row.append("tags", tag));
    return row;
  }

  static Stream<Arguments> filters() {
    Binary city = Binary.fromString("City 2");
    return Stream.of(
        arguments("id = 4711", eq(intColumn("id"), 4711)),
        arguments("ID = -1", eq(intColumn("id"), -1)),
        arguments("id < 1000.5", ltEq(intColumn("id"), 1000)),
        arguments(
            "id between 2900 and 3100",
            and(gtEq(intColumn("id"), 2900), ltEq(intColumn("id"), 3100))),
        arguments("id in (5, 8000)", or(eq(intColumn("id"), 5), eq(intColumn("id"), 8000))),
        arguments("id < 10 and id > 900", and(lt(intColumn("id"), 10), gt(intColumn("id"), 900))),
        arguments("city = 'City 2'", eq(binaryColumn("city"), city)),
        arguments("city is null", eq(binaryColumn("city"), null)),
        arguments("box.weight is not null", notEq(doubleColumn("box.weight"), null)),
        arguments("box.weight > 2100", gt(doubleColumn("box.weight"), 2100.0)),
        arguments("scattered = 7919", eq(longColumn("scattered"), 7919L)),
        arguments("day = DATE '1970-01-04'", eq(intColumn("day"), 3)),
        arguments("price = 12.34", eq(intColumn("price"), 1234)),
        arguments("at >= '1970-01-01 02:00:00'", gtEq(longColumn("at"), 7_200_000L)),
        arguments(
            "city = 'City 2' or id = 10",
            or(eq(binaryColumn("city"), city), eq(intColumn("id"), 10))));
  }

  @ParameterizedTest
  @MethodSource("filters")
  void countsAreWhatParquetJavaReads(String sql, FilterPredicate filter) throws IOException {
    ProbeResult probe = Probe.of(List.of(folder), sql);

    var reader = ParquetJavaReads.options(filter);
    assertThat(probe.afterPageIndexes()).isEqualTo(ParquetJavaReads.of(files, reader));
    reader.useColumnIndexFilter(false);
    assertThat(probe.afterDictionaries()).isEqualTo(ParquetJavaReads.of(files, reader));
    reader.useDictionaryFilter(false).useBloomFilter(false);
    assertThat(probe.afterBounds()).isEqualTo(ParquetJavaReads.of(files, reader));
    assertThat(probe.all()).isEqualTo(ParquetJavaReads.of(files, reader.useStatsFilter(false)));
    assertThat(probe.afterPageIndexes().bytes()).isLessThan(probe.all().bytes());
  }

  @Test
  void dictionariesAndBloomFiltersSkipWhatBoundsCannot() throws IOException {
    for (String sql : List.of("city = 'City 2'", "scattered = 7919")) {
      ProbeResult probe = Probe.of(List.of(folder), sql);

      assertThat(probe.afterBounds().rowGroups()).isGreaterThanOrEqualTo(8);
      assertThat(probe.afterDictionaries().rowGroups()).isBetween(1L, 2L);
    }
  }

  @Test
  void aPrefixIsSoughtInDictionaries() throws IOException {
    assertThat(Probe.of(List.of(folder), "city like 'City 1%'").afterDictionaries().rows())
        .isEqualTo(2000);
  }

  @Test
  void aPartitionFolderActsAsAColumn() throws IOException {
    ProbeResult probe = Probe.of(List.of(folder), "part >= 1 and id < 3500");

    assertThat(probe.afterListing().files()).isEqualTo(2);
    assertThat(probe.afterBounds().rows()).isEqualTo(1000);
  }

  @ParameterizedTest
  @CsvSource({
    "idd = 1, there is no column idd",
    "id = DATE '2024-01-01', the filter's column id",
    "tags = 1, list or map",
    "id =, expected"
  })
  void aFilterThatDoesNotFitIsRefused(String sql, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Probe.of(List.of(folder), sql))
        .withMessageContaining(message);
  }
}
