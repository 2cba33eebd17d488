package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.FolderCompaction;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.write.PageLimits;
import dev.dovetail.format.write.WriterVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark writes the inputs, and its vectorized reader must find the same rows in the outputs. */
class VectorizedReaderTest {
  private static final String MANY_TYPES =
      """
      SELECT id, CAST(id * 7 AS INT) i, CAST(id % 5 AS TINYINT) tiny, IF(id % 9 = 0, NULL, id % 400 < 200) flag,
        CAST(id / 3 AS FLOAT) f, id / 7 d, CONCAT('https://example.com/item/', id) url, CONCAT('kind ', id % 6) kind,
        CAST(id / 100 AS DECIMAL(9, 2)) narrow, CAST(id * 1000.5 AS DECIMAL(30, 4)) wide,
        DATE_ADD(DATE '2020-01-01', CAST(id AS INT)) day, TIMESTAMP_SECONDS(id * 1000) moment,
        IF(id % 4 = 0, NULL, ARRAY(id, NULL, -id)) list, MAP('k', STRING(id)) map, STRUCT(NULLIF(id % 3, 0) a) struct
      FROM RANGE(0, 6000, 1, 3)
      """;

  private static final SparkSession spark = SharedSpark.SESSION;

  @TempDir Path folder;

  @Test
  void chunksThatLeaveTheirDictionaryInsideABatchAreMergedSafely() throws IOException {
    // In each file of 1500 rows the dictionary overflows after 600. A batch has 4096 rows.
    write(
            "SELECT id, CAST(n AS INT) i, n l, CAST(n AS FLOAT) f, CAST(n AS DOUBLE) d, STRING(n) s FROM (SELECT id, IF(id % 1500 < 600, id % 7 + 100, NULLIF(id % 1500 % 800, 5)) n FROM RANGE(0, 6000, 1, 4))")
        .option("parquet.dictionary.page.size", 256)
        .option("parquet.page.row.count.limit", 200)
        .parquet(input());
    for (Path file : files(input())) {
      assertThat(chunks(file).subList(1, 6))
          .allMatch(
              chunk ->
                  chunk.getEncodingStats().hasDictionaryEncodedPages()
                      && chunk.getEncodingStats().hasNonDictionaryEncodedPages());
    }

    // With limits as small as the inputs', their pages are copied instead of joined.
    for (PageLimits limits : List.of(PageLimits.DEFAULT, new PageLimits(1 << 20, 200, 256))) {
      CompactionResult result =
          assertSameRows(WriteOptions.builder().pageLimits(limits), "out-" + limits.pageRows());
      assertThat(result.after().rowGroups()).isEqualTo(1);
      assertThat(result.bytesByTier()).containsOnlyKeys("page");
    }
  }

  @Test
  void idsAfterAPlainPageWhichSparkMisreadsAreRepaired() throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { required int32 v; }");
    Path file = folder.resolve("plain-then-ids.parquet");
    try (ParquetFileWriter writer =
        new ParquetFileWriter(
            new LocalOutputFile(file),
            schema,
            ParquetFileWriter.Mode.CREATE,
            Long.MAX_VALUE,
            0,
            null,
            ParquetProperties.builder().build())) {
      writer.start();
      writer.startBlock(2);
      writer.startColumn(schema.getColumns().get(0), 2, CompressionCodecName.UNCOMPRESSED);
      writer.writeDictionaryPage(new DictionaryPage(BytesInput.fromInt(70), 1, Encoding.PLAIN));
      writeOneValue(writer, schema, BytesInput.fromInt(0), Encoding.PLAIN);
      // Ids of no bits, in a run of one.
      writeOneValue(writer, schema, BytesInput.from(new byte[] {0, 2}), Encoding.RLE_DICTIONARY);
      writer.endColumn();
      writer.endBlock();
      writer.end(Map.of());
    }
    assertThat(rows(spark.read().parquet(file.toString()))).containsExactly("[70]", "[70]");

    for (long copyOver : new long[] {0, Long.MAX_VALUE}) {
      Path output = folder.resolve("out-" + copyOver);
      FolderCompaction.builder(List.of(file), output)
          .write(WriteOptions.builder().copyRowGroupsOver(copyOver).build())
          .build()
          .plan()
          .execute();
      assertThat(rows(spark.read().parquet(output.toString()))).containsExactly("[0]", "[70]");
    }
  }

  private static void writeOneValue(
      ParquetFileWriter writer, MessageType schema, BytesInput bytes, Encoding encoding)
      throws IOException {
    writer.writeDataPage(
        1,
        (int) bytes.size(),
        bytes,
        Statistics.getBuilderForReading(schema.getType(0).asPrimitiveType()).build(),
        1,
        Encoding.RLE,
        Encoding.RLE,
        encoding);
  }

  @Test
  void filesOfDifferentCalendarsKeepTheirDates() throws IOException {
    for (String mode : List.of("LEGACY", "CORRECTED")) {
      spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", mode);
      spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", mode);
      write(
              "SELECT id + "
                  + mode.length() * 1000
                  + " id, DATE_ADD(DATE '1000-01-01', CAST(id AS INT)) day, TIMESTAMP '1200-03-04 05:06:07' moment FROM RANGE(0, 100, 1, 2)")
          .parquet(input());
    }
    CompactionResult result = assertSameRows(WriteOptions.builder(), "out");
    assertThat(result.before().files()).isEqualTo(4);
    assertThat(result.after().files()).isEqualTo(2);
  }

  @Test
  void version2OutputIsRead() throws IOException {
    write(MANY_TYPES).parquet(input());
    assertSameRows(WriteOptions.builder().writerVersion(WriterVersion.V2), "out");
    assertThat(outputChunks()).allMatch(chunk -> chunk.getEncodingStats().usesV2Pages());
    assertThat(outputEncodings())
        .contains(Encoding.DELTA_BINARY_PACKED, Encoding.DELTA_BYTE_ARRAY, Encoding.RLE);
  }

  @Test
  void theSmallestEncodingsAreRead() throws IOException {
    write(MANY_TYPES).parquet(input());
    assertSameRows(
        WriteOptions.builder().smallestEncoding(Set.of()).compression(Compression.parse("zstd")),
        "out");
    assertThat(outputEncodings()).contains(Encoding.DELTA_BINARY_PACKED);
  }

  @Test
  void mergedPagesOfBothVersionsAreRead() throws IOException {
    write(MANY_TYPES).parquet(input());
    write(MANY_TYPES).option("parquet.writer.version", "v2").parquet(input());
    assertThat(assertSameRows(WriteOptions.builder(), "out").bytesByTier())
        .containsOnlyKeys("page");
  }

  private String input() {
    return folder.resolve("in").toString();
  }

  private static DataFrameWriter<Row> write(String query) {
    return spark.sql(query).write().mode("append");
  }

  private CompactionResult assertSameRows(WriteOptions.Builder options, String name)
      throws IOException {
    Path output = folder.resolve(name);
    CompactionResult result =
        FolderCompaction.builder(List.of(Path.of(input())), output)
            .write(options.build())
            .build()
            .plan()
            .execute();
    Dataset<Row> before = spark.read().parquet(input());
    Dataset<Row> after = spark.read().parquet(output.toString());
    assertThat(after.queryExecution().executedPlan().toString()).contains("Batched: true");
    assertThat(rows(after)).isNotEmpty().isEqualTo(rows(before));
    assertThat(rows(after.where("id % 2 = 0 AND id > 5000")))
        .isNotEmpty()
        .isEqualTo(rows(before.where("id % 2 = 0 AND id > 5000")));
    return result;
  }

  private static List<String> rows(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  private static List<Path> files(String folder) throws IOException {
    try (Stream<Path> all = Files.list(Path.of(folder))) {
      return all.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }

  private static List<ColumnChunkMetaData> chunks(Path file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      return reader.getRowGroups().get(0).getColumns();
    }
  }

  private List<ColumnChunkMetaData> outputChunks() throws IOException {
    return chunks(files(folder.resolve("out").toString()).get(0));
  }

  private List<Encoding> outputEncodings() throws IOException {
    return outputChunks().stream()
        .flatMap(chunk -> chunk.getEncodingStats().getDataEncodings().stream())
        .toList();
  }
}
