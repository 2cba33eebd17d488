package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.append;
import static dev.dovetail.iceberg.Fixtures.compact;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.table;
import static dev.dovetail.iceberg.Fixtures.write;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestMetricsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "default=truncate(16)",
        "default=full",
        "default=counts",
        "default=none",
        "column.1 odd-név=truncate(2)",
        "column.point.y y=none",
        "max-inferred-column-defaults=5"
      })
  void metricsAreThoseOfIcebergsWriter(String setting) throws IOException {
    String[] property = setting.split("=", -1);
    Table table = table(folder, AllTypes.SCHEMA).create();
    // The inputs are written under the default mode, so their manifests cannot be the source.
    List<Record> rows = appendRandomFiles(table);
    table.updateProperties().set("write.metadata.metrics." + property[0], property[1]).commit();

    compact(table);

    assertSameMetrics(table, rows);
  }

  @Test
  void everyUuidIsStillFoundWhenItsFileHoldsBothSigns() throws IOException {
    Schema schema = new Schema(Types.NestedField.required(1, "id", Types.UUIDType.get()));
    Table table = table(folder, schema).create();
    List<UUID> ids = LongStream.of(1, 2, 3, -2, -1).mapToObj(high -> new UUID(high, 0)).toList();
    for (UUID id : ids) {
      append(table, List.of(write(table, List.of(GenericRecord.create(schema).copy("id", id)))));
    }
    for (UUID id : ids) {
      assertThat(rows(table, Expressions.equal("id", id)))
          .as("before")
          .containsExactly("[" + id + "]");
    }

    compact(table);

    for (UUID id : ids) {
      assertThat(table.newScan().filter(Expressions.equal("id", id)).planFiles())
          .as("planned")
          .hasSize(1);
      assertThat(rows(table, Expressions.equal("id", id))).containsExactly("[" + id + "]");
    }
  }

  @Test
  void renamedAndMovedColumnsKeepTheirValuesAndModes() throws IOException {
    Table table =
        table(folder, AllTypes.SCHEMA)
            .withProperty("write.metadata.metrics.column.string", "truncate(3)")
            .create();
    appendRandomFiles(table);
    table
        .updateSchema()
        .renameColumn("string", "was string")
        .renameColumn("point.x", "z")
        .moveFirst("point")
        .commit();
    table.updateSchema().renameColumn("1 odd-név", "string").commit();
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> all = IcebergGenerics.read(table).build()) {
      all.forEach(rows::add);
    }
    List<String> before = rows(table);

    compact(table);

    assertThat(rows(table)).isEqualTo(before);
    assertSameMetrics(table, rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"truncate(4)", "full", "counts"})
  void widenedFilledAndConvertedColumnsGetTheMetricsOfTheirNewValues(String mode)
      throws IOException {
    Table table =
        table(folder, AllTypes.SCHEMA)
            .withProperty("format-version", "3")
            .withProperty(TableProperties.DEFAULT_WRITE_METRICS_MODE, mode)
            .create();
    appendRandomFiles(table);
    List<Record> avro = AllTypes.rows(table.schema(), new Random(2), 30);
    append(table, List.of(write(table, FileFormat.AVRO, avro)));
    DeleteFiles.commit(table, DeleteFiles.vectors(table, files(table).subList(0, 2), 0, 5, 6));
    table
        .updateSchema()
        .updateColumn("int", Types.LongType.get())
        .updateColumn("float", Types.DoubleType.get())
        .updateColumn("decimal_9_2_", Types.DecimalType.of(25, 2))
        .makeColumnOptional("point.x")
        .deleteColumn("date")
        .addColumn("date", Types.DateType.get())
        .addColumn("state", Types.StringType.get(), Literal.of("a rather long initial default"))
        .addColumn("point", "z", Types.FloatType.get(), Literal.of(1.5f))
        .commit();
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> all = IcebergGenerics.read(table).build()) {
      all.forEach(rows::add);
    }

    compact(table);

    assertSameMetrics(table, rows);
  }

  @Test
  void schemaAndSplitOffsetsAreThoseOfIcebergsWriter() throws IOException {
    Table table = table(folder, AllTypes.SCHEMA).create();
    appendRandomFiles(table);

    TableCompaction.builder(table)
        .write(options -> options.rowGroupSize(40_000))
        .build()
        .plan()
        .execute();

    DataFile file = files(table).get(0);
    ParquetMetadata footer = footer(file);
    assertThat(footer.getFileMetaData().getSchema())
        .isEqualTo(ParquetSchemaUtil.convert(table.schema(), "table"));
    assertThat(footer.getFileMetaData().getKeyValueMetaData())
        .containsEntry("iceberg.schema", SchemaParser.toJson(table.schema()));
    assertThat(file.splitOffsets())
        .hasSizeGreaterThan(1)
        .isEqualTo(ParquetUtil.getSplitOffsets(footer));
    assertThat(file.columnSizes())
        .isEqualTo(
            ParquetUtil.footerMetrics(footer, Stream.empty(), MetricsConfig.forTable(table))
                .columnSizes());
    assertThat(file.fileSizeInBytes()).isEqualTo(Files.size(Path.of(file.location())));
  }

  @ParameterizedTest
  @ValueSource(strings = {"full", "none"})
  void nanIsCountedWhetherOrNotTheOldManifestsDid(String oldMode) throws IOException {
    Schema schema =
        new Schema(
            optional(1, "some", Types.DoubleType.get()),
            optional(2, "only", Types.FloatType.get()),
            optional(3, "never", Types.DoubleType.get()));
    Table table =
        table(folder, schema)
            .withProperty(TableProperties.DEFAULT_WRITE_METRICS_MODE, oldMode)
            .create();
    List<Record> rows = new ArrayList<>();
    List<DataFile> files = new ArrayList<>();
    for (double value : new double[] {1, Double.NaN, -2, Double.POSITIVE_INFINITY, 3}) {
      Record row = GenericRecord.create(schema).copy("some", value, "only", Float.NaN);
      rows.add(row);
      files.add(write(table, List.of(row)));
    }
    append(table, files);
    table.updateProperties().set(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full").commit();

    compact(table);

    assertThat(files(table).get(0).nanValueCounts()).isEqualTo(Map.of(1, 1L, 2, 5L, 3, 0L));
    assertSameMetrics(table, rows);
  }

  @Test
  void anUpperBoundThatCannotBeRoundedUpIsLeftOut() throws IOException {
    Schema schema =
        new Schema(
            optional(1, "bytes", Types.BinaryType.get()),
            optional(2, "text", Types.StringType.get()));
    Table table = table(folder, schema).create();
    byte[] highest = new byte[20];
    Arrays.fill(highest, (byte) -1);
    Record row =
        GenericRecord.create(schema)
            .copy(
                "bytes",
                ByteBuffer.wrap(highest),
                "text",
                Character.toString(Character.MAX_CODE_POINT).repeat(20));
    for (int i = 0; i < 5; i++) {
      append(table, List.of(write(table, List.of(row))));
    }

    compact(table);

    assertThat(files(table).get(0).upperBounds()).isNullOrEmpty();
    assertSameMetrics(table, Collections.nCopies(5, row));
  }

  private static List<Record> appendRandomFiles(Table table) throws IOException {
    List<Record> rows = AllTypes.rows(table.schema(), new Random(1), 300);
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < rows.size(); i += 50) {
      files.add(write(table, rows.subList(i, i + 50)));
    }
    append(table, files);
    return rows;
  }

  private static void assertSameMetrics(Table table, List<Record> rows) throws IOException {
    assertThat(files(table)).hasSize(1);
    DataFile ours = files(table).get(0);
    DataFile theirs = write(table, rows);
    assertThat(ours.recordCount()).isEqualTo(theirs.recordCount());
    assertThat(orEmpty(ours.columnSizes()).keySet())
        .isEqualTo(orEmpty(theirs.columnSizes()).keySet());
    assertThat(orEmpty(ours.valueCounts())).as("values").isEqualTo(orEmpty(theirs.valueCounts()));
    assertThat(orEmpty(ours.nullValueCounts()))
        .as("nulls")
        .isEqualTo(orEmpty(theirs.nullValueCounts()));
    assertThat(orEmpty(ours.nanValueCounts()))
        .as("NaNs")
        .isEqualTo(orEmpty(theirs.nanValueCounts()));
    Map<Integer, String> lower = hex(theirs.lowerBounds());
    Map<Integer, String> upper = hex(theirs.upperBounds());
    // Iceberg's writer gives random UUIDs bounds by which its own reader misses them.
    lower.keySet().removeIf(id -> table.schema().findType(id).equals(Types.UUIDType.get()));
    upper.keySet().removeIf(id -> table.schema().findType(id).equals(Types.UUIDType.get()));
    assertThat(hex(ours.lowerBounds())).as("lower bounds").isEqualTo(lower);
    assertThat(hex(ours.upperBounds())).as("upper bounds").isEqualTo(upper);
    assertThat(ours.sortOrderId()).isZero();
  }

  private static <V> Map<Integer, V> orEmpty(Map<Integer, V> metrics) {
    // The rows that Iceberg's writer is given have no lineage columns.
    int lineage = MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId();
    return metrics == null ? Map.of() : new TreeMap<>(metrics).headMap(lineage);
  }

  private static Map<Integer, String> hex(Map<Integer, ByteBuffer> bounds) {
    Map<Integer, String> text = new TreeMap<>();
    orEmpty(bounds)
        .forEach(
            (id, bound) -> text.put(id, HexFormat.of().formatHex(ByteBuffers.toByteArray(bound))));
    return text;
  }

  private static ParquetMetadata footer(DataFile file) throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(new LocalInputFile(Path.of(file.location())))) {
      return reader.getFooter();
    }
  }
}
