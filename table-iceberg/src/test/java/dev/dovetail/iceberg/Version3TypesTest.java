package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Version3TypesTest {
  private static final Schema VARIANTS =
      new Schema(
          required(1, "id", Types.LongType.get()), optional(2, "v", Types.VariantType.get()));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timestamp_ns",
        "timestamptz_ns",
        "variant",
        "geometry",
        "geography(srid:4269, karney)",
        "unknown"
      })
  void columnsAreCopiedIntoTheSchemaAndCountsOfIcebergsWriter(String name) throws IOException {
    org.apache.iceberg.types.Type type = Types.fromTypeName(name);
    Table table =
        table(
                folder,
                new Schema(
                    optional(1, "x", type),
                    optional(
                        2,
                        "in",
                        Types.StructType.of(
                            optional(3, "x", type), optional(4, "n", Types.IntegerType.get())))))
            .withProperty("format-version", "3")
            .create();
    appendRandomFiles(table, 5);
    long nulls =
        files(table).stream().mapToLong(file -> file.nullValueCounts().getOrDefault(1, 0L)).sum();

    CompactionResult result = assertMerges(table);

    assertThat(result.bytesByTier().getOrDefault("row", 0L)).isZero();
    DataFile file = files(table).get(0);
    assertThat(file.nullValueCounts().getOrDefault(1, 0L)).isEqualTo(nulls);
    assertThat(file.lowerBounds().containsKey(1)).isEqualTo(name.startsWith("timestamp"));
    try (ParquetFileReader reader =
        ParquetFileReader.open(new LocalInputFile(Path.of(file.location())))) {
      assertThat(reader.getFileMetaData().getSchema())
          .isEqualTo(
              ParquetSchemaUtil.convert(
                  MetadataColumns.schemaWithRowLineage(table.schema()), "table"));
    }
  }

  @Test
  void shreddedAndWholeVariantsMerge() throws Exception {
    Table table = shreddedFiles();
    table.updateProperties().remove(TableProperties.PARQUET_SHRED_VARIANTS).commit();
    appendRandomFiles(table, 2);

    assertMerges(table);

    assertThat(storedNames(table)).doesNotContain("typed_value");
  }

  @Test
  void aTableThatShredsVariantsGetsShreddedFilesWithTheSameLineage() throws Exception {
    Table table = shreddedFiles();

    CompactionResult result = assertMerges(table);

    assertThat(storedNames(table)).contains("typed_value", "_row_id");
    assertThat(SnapshotComparison.builder(table).plan().execute().difference()).isNull();
    assertThat(result.after().bytes()).isEqualTo(files(table).get(0).fileSizeInBytes());
    assertThat(parquetOnDisk(folder)).hasSize(6);
  }

  private Table shreddedFiles() throws Exception {
    Table table =
        table(folder, VARIANTS)
            .withProperty("format-version", "3")
            .withProperty(TableProperties.PARQUET_SHRED_VARIANTS, "true")
            .create();
    appendRandomFiles(table, 5);
    assertThat(storedNames(table)).contains("typed_value");
    return table;
  }

  private static List<String> storedNames(Table table) throws Exception {
    return duckDb("SELECT name FROM parquet_schema(?)", files(table).get(0).location());
  }
}
