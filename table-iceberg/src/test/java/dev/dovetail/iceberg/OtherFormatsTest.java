package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OtherFormatsTest {
  @TempDir Path folder;
  @TempDir Path spill;

  @ParameterizedTest
  @EnumSource(names = {"ORC", "AVRO"})
  void filesOfAnOlderSchemaJoinTheGroupsParquetFiles(FileFormat format) throws IOException {
    Table table = table(folder, AllTypes.SCHEMA).create();
    append(
        table,
        List.of(
            write(table, format, AllTypes.rows(table.schema(), new Random(8), 40)),
            write(table, format, AllTypes.rows(table.schema(), new Random(9), 40))));
    table
        .updateSchema()
        .renameColumn("string", "text")
        .updateColumn("int", Types.LongType.get())
        .addColumn("point", "z", Types.IntegerType.get())
        .deleteColumn("binary")
        .commit();
    appendRandomFiles(table, 3);

    assertThat(assertMerges(table).bytesByTier()).containsKeys("page", "row");

    assertThat(files(table).get(0).format()).isEqualTo(FileFormat.PARQUET);
  }

  @ParameterizedTest
  @EnumSource(names = {"ORC", "AVRO"})
  void positionsAndDroppedKeysStillDeleteTheirRows(FileFormat format) throws IOException {
    Table table = filesOf(format);
    DeleteFiles.commit(table, List.of(DeleteFiles.positions(table, format, files(table), 0, 7)));
    Record hit = simpleRows(table, 10, 10).get(3);
    DeleteFiles.deleteKeys(
        table, List.of(DeleteFiles.row(table.schema().select("name"), hit.getField("name"))));
    List<String> ids = rows(IcebergGenerics.read(table).select("id"), 1);
    table.updateSchema().deleteColumn("name").commit();

    compact(table);

    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).hasSize(39).isEqualTo(ids);
  }

  @ParameterizedTest
  @CsvSource({"ORC,zstd", "ORC,snappy", "ORC,lz4", "AVRO,zstd", "AVRO,snappy"})
  void theCodecsOfOtherEnginesAreRead(FileFormat format, String codec) throws IOException {
    Table table =
        table(folder, SIMPLE)
            .withProperty("write.orc.compression-codec", codec)
            .withProperty("write.avro.compression-codec", codec)
            .create();
    append(table, List.of(write(table, format, simpleRows(table, 0, 500))));
    appendFiles(table, 500, 4, 1);

    assertMerges(table);
  }

  @Test
  void aFileWithoutRowsIsRemoved() throws IOException {
    Table table = filesOf(FileFormat.AVRO);
    DataWriter<Record> empty =
        new GenericFileWriterFactory.Builder(table)
            .dataFileFormat(FileFormat.AVRO)
            .build()
            .newDataWriter(newFile(table, FileFormat.AVRO), table.spec(), null);
    empty.close();
    append(table, List.of(empty.toDataFile()));

    assertMerges(table);
  }

  @Test
  void aDryRunConvertsNothingAndCountsTheFiles() throws IOException {
    Table table = filesOf(FileFormat.ORC);
    deleteEqual(table, 3);
    Path unusable = Files.createFile(spill.resolve("file"));

    CompactionResult estimate = plan(table, unusable).estimate();

    assertThat(estimate.skipped()).isEmpty();
    assertThat(estimate.before().files()).isEqualTo(5);
    assertThat(estimate.after().files()).isEqualTo(1);
    assertThat(estimate.work())
        .singleElement()
        .satisfies(work -> assertThat(work.reason()).contains("ORC"));
    assertThatIOException()
        .isThrownBy(plan(table, unusable)::execute)
        .withMessageContaining("--spill-dir");
  }

  @Test
  void temporaryFilesAreRemovedAfterAFailureAndAfterSuccess() throws IOException {
    Table table = filesOf(FileFormat.AVRO);
    Path damaged = Path.of(files(table).get(3).location());
    byte[] sound = Files.readAllBytes(damaged);
    Files.write(damaged, new byte[sound.length]);

    assertThatIOException()
        .isThrownBy(plan(table, spill)::execute)
        .withMessageContaining(damaged.toString());
    assertThat(spill).isEmptyDirectory();
    assertThat(parquetOnDisk(folder)).isEmpty();

    Files.write(damaged, sound);
    assertThat(plan(table, spill).execute().after().rows()).isEqualTo(50);
    assertThat(spill).isEmptyDirectory();
  }

  @Test
  void aTableWithoutACodecOfItsOwnIsConverted() throws IOException {
    Table table = filesOf(FileFormat.ORC);
    table.updateProperties().remove(TableProperties.PARQUET_COMPRESSION).commit();

    assertMerges(table);
  }

  @Test
  void anOrcFileThatIcebergCannotGiveADefaultIsSkipped() throws IOException {
    Table table = filesOf(FileFormat.ORC);
    table.updateProperties().set("format-version", "3").commit();
    table.updateSchema().addColumn("n", Types.IntegerType.get(), Literal.of(1)).commit();

    assertThat(compact(table).skipped())
        .hasSize(5)
        .allMatch(skip -> skip.reason().contains("default value"));
  }

  private Table filesOf(FileFormat format) throws IOException {
    Table table = table(folder, SIMPLE).create();
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      files.add(write(table, format, simpleRows(table, i * 10L, 10)));
    }
    append(table, files);
    return table;
  }

  private static TableCompaction.Plan plan(Table table, Path spillFolder) throws IOException {
    return TableCompaction.builder(table)
        .engine(EngineOptions.defaults().withSpillDirectory(spillFolder))
        .build()
        .plan();
  }
}
