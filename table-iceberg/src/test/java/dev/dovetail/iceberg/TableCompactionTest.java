package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static dev.dovetail.iceberg.Fixtures.append;
import static dev.dovetail.iceberg.Fixtures.appendFiles;
import static dev.dovetail.iceberg.Fixtures.compact;
import static dev.dovetail.iceberg.Fixtures.duckDb;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.parquetOnDisk;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.simpleRows;
import static dev.dovetail.iceberg.Fixtures.smallFiles;
import static dev.dovetail.iceberg.Fixtures.table;
import static dev.dovetail.iceberg.Fixtures.write;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.write.WriterVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TableCompactionTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"1,v1", "2,v1", "2,v2"})
  void rowsOfEveryTypeSurvive(String formatVersion, String pageVersion) throws Exception {
    Table table =
        table(folder, AllTypes.SCHEMA)
            .withProperty("format-version", formatVersion)
            .withProperty("write.parquet.page-version", "v2")
            .create();
    Random random = new Random(2);
    for (int i = 0; i < 5; i++) {
      append(table, List.of(write(table, AllTypes.rows(table.schema(), random, 100))));
    }
    table.updateProperties().set("write.parquet.page-version", pageVersion).commit();
    List<String> before = rows(table);

    CompactionResult result = compact(table);

    assertThat(rows(table)).hasSize(500).isEqualTo(before);
    assertThat(result.before().files()).isEqualTo(5);
    assertThat(result.after())
        .isEqualTo(new CompactionResult.Totals(1, 1, 500, files(table).get(0).fileSizeInBytes()));
    assertThat(result.snapshotIds()).containsExactly(table.currentSnapshot().snapshotId());
    assertThat(table.currentSnapshot().operation()).isEqualTo(DataOperations.REPLACE);
    String file = files(table).get(0).location();
    assertThat(
            duckDb("select encodings from parquet_metadata(?) where type = 'BOOLEAN'", file).get(0))
        .contains("PLAIN");
    assertThat(
            duckDb("select encodings from parquet_metadata(?)", file).toString().contains("DELTA"))
        .isEqualTo(pageVersion.equals("v2"));
  }

  static List<String> primitives() {
    return AllTypes.PRIMITIVES;
  }

  @ParameterizedTest
  @MethodSource("primitives")
  void identityPartitionsOfEveryTypeStayApart(String typeName) throws IOException {
    Type type = Types.fromPrimitiveString(typeName);
    Schema schema = new Schema(optional(1, "key", type), optional(2, "n", Types.IntegerType.get()));
    Table table =
        table(folder, schema)
            .withPartitionSpec(PartitionSpec.builderFor(schema).identity("key").build())
            .create();
    Object value =
        type.typeId() == Type.TypeID.STRING
            ? "a/b c%20é, longer than a bound"
            : AllTypes.value(type, new Random(3));
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Record row = GenericRecord.create(schema).copy("n", i);
      row.setField("key", i % 2 == 0 ? value : null);
      files.add(write(table, List.of(row)));
    }
    append(table, files);
    List<String> before = rows(table);

    CompactionResult result =
        TableCompaction.builder(table).option("min-input-files", "2").build().plan().execute();

    assertThat(result.skipped()).isEmpty();
    assertThat(files(table)).hasSize(2);
    assertThat(rows(table)).isEqualTo(before);
    assertThat(rows(table, Expressions.isNull("key"))).containsExactly("[null, 1]", "[null, 3]");
  }

  @Test
  void filtersFindTheSameRowsInTransformedPartitions() throws IOException {
    Table table =
        table(folder, SIMPLE)
            .withPartitionSpec(PartitionSpec.builderFor(SIMPLE).truncate("id", 50).build())
            .create();
    appendFiles(table, 0, 11, 10);
    List<String> before = rows(table, Expressions.in("id", 3L, 50L, 99L, 105L));

    compact(table);

    assertThat(files(table))
        .extracting(DataFile::recordCount)
        .containsExactlyInAnyOrder(50L, 50L, 10L);
    assertThat(rows(table, Expressions.in("id", 3L, 50L, 99L, 105L))).hasSize(4).isEqualTo(before);
    assertThat(folder.resolve("data/id_trunc=50")).isNotEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"60,500", "1,30000", "2,7000"})
  void filesReachTheTargetAndASecondRunDoesNothing(int files, int rowsEach) throws IOException {
    long target = 100_000;
    Table table =
        table(folder, SIMPLE)
            .withProperty(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(target))
            .create();
    appendFiles(table, 0, files, rowsEach);
    List<String> before = rows(table);

    assertThat(compact(table).snapshotIds()).hasSize(1);
    List<Path> onDisk = parquetOnDisk(folder);
    CompactionResult second = compact(table);

    assertThat(rows(table).equals(before)).isTrue();
    assertThat(files(table))
        .allMatch(file -> file.fileSizeInBytes() <= 1.8 * target)
        .filteredOn(file -> file.fileSizeInBytes() < 0.75 * target)
        .hasSizeLessThan(2);
    assertThat(second).isEqualTo(CompactionResult.NOTHING);
    assertThat(table.snapshots()).hasSize(2);
    assertThat(parquetOnDisk(folder)).isEqualTo(onDisk);
  }

  @Test
  void anEmptyTableGetsNoSnapshot() throws IOException {
    Table table = table(folder, SIMPLE).create();

    assertThat(compact(table)).isEqualTo(CompactionResult.NOTHING);
    assertThat(table.snapshots()).isEmpty();
  }

  @Test
  void anEstimateChangesNothing() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));

    CompactionResult estimate = TableCompaction.builder(table).build().plan().estimate();

    assertThat(estimate.before().files()).isEqualTo(5);
    assertThat(estimate.after().files()).isEqualTo(1);
    assertThat(files(table)).hasSize(5);
    assertThat(parquetOnDisk(folder)).hasSize(5);
  }

  @Test
  void writePropertiesApplyUnlessOverridden() throws Exception {
    Table table = table(folder, SIMPLE).create();
    table.updateProperties().set("write.parquet.compression-codec", "snappy").commit();
    append(table, List.of(write(table, Collections.nCopies(500, simpleRows(table, 1, 1).get(0)))));
    table
        .updateProperties()
        .set("write.parquet.compression-codec", "GZIP")
        .set("write.parquet.compression-level", "9")
        .set("write.parquet.bloom-filter-enabled.column.id", "true")
        .set("write.parquet.dict-encoding-enabled.column.name", "false")
        .commit();
    TableCompaction.Builder all = TableCompaction.builder(table).option("rewrite-all", "true");

    all.build().plan().execute();
    String file = files(table).get(0).location();
    assertThat(duckDb("select distinct compression from parquet_metadata(?)", file))
        .containsExactly("GZIP");
    assertThat(duckDb("select decode(value) from parquet_kv_metadata(?)", file))
        .anyMatch(value -> value.contains("level=9"));
    assertThat(
            duckDb(
                "select path_in_schema from parquet_metadata(?) where bloom_filter_offset is not null",
                file))
        .containsExactly("id");
    assertThat(
            duckDb(
                "select path_in_schema from parquet_metadata(?) where encodings like '%DICTIONARY%'",
                file))
        .containsExactly("id");

    all.write(options -> options.compression(Compression.parse("zstd"))).build().plan().execute();
    assertThat(
            duckDb(
                "select distinct compression from parquet_metadata(?)",
                files(table).get(0).location()))
        .containsExactly("ZSTD");
  }

  @ParameterizedTest
  @CsvSource({
    "min-input-file,2",
    "min-input-files,0",
    "min-input-files,few",
    "rewrite-all,yes",
    "target-file-size-bytes,1GB"
  })
  void aWrongOptionIsNamed(String key, String value) {
    Table table = table(folder, SIMPLE).create();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> TableCompaction.builder(table).option(key, value).build().plan())
        .withMessageContaining(key);
  }

  @Test
  void v2PagesNeedTheTablesConsent() {
    Table table = table(folder, SIMPLE).create();

    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                TableCompaction.builder(table)
                    .write(options -> options.writerVersion(WriterVersion.V2))
                    .build()
                    .plan())
        .withMessageContaining("write.parquet.page-version");
  }

  @Test
  void brotliNeedsTheTablesConsent() throws Exception {
    Table table = smallFiles(table(folder, SIMPLE));
    TableCompaction compaction =
        TableCompaction.builder(table)
            .write(options -> options.compression(Compression.parse("brotli:2")))
            .build();

    assertThatIllegalArgumentException()
        .isThrownBy(compaction::plan)
        .withMessageContaining("write.parquet.compression-codec");
    table.updateProperties().set("write.parquet.compression-codec", "brotli").commit();
    compaction.plan().execute();

    assertThat(
            duckDb(
                "select distinct compression from parquet_metadata(?)",
                files(table).get(0).location()))
        .containsExactly("BROTLI");
  }

  @Test
  void aManifestThatMiscountsRowsStopsTheRun() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    DataFile file = write(table, simpleRows(table, 50, 10));
    append(table, List.of(DataFiles.builder(table.spec()).copy(file).withRecordCount(11).build()));

    assertThatIOException()
        .isThrownBy(() -> compact(table))
        .withMessageContainingAll(file.location(), "10 rows", "11");
    assertThat(files(table)).hasSize(6);
    assertThat(parquetOnDisk(folder)).hasSize(6);
  }

  @Test
  void aCutOffFileStopsTheRun() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    Path victim = parquetOnDisk(folder).get(3);
    Files.write(victim, Arrays.copyOf(Files.readAllBytes(victim), 100));

    assertThatIOException()
        .isThrownBy(() -> compact(table))
        .withMessageContaining(victim.toString());
    assertThat(files(table)).hasSize(5);
    assertThat(parquetOnDisk(folder)).hasSize(5);
  }
}
