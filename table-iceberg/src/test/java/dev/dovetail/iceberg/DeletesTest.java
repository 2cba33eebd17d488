package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.DeleteFiles.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeletesTest {
  private static final Schema KEYS =
      new Schema(
          optional(1, "id", Types.IntegerType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "score", Types.DoubleType.get()));

  @TempDir Path folder;

  private static TableCompaction.Builder everything(Table table) {
    return TableCompaction.builder(table).option("rewrite-all", "true");
  }

  /** Compacts, and checks that Iceberg's reader gets the same rows from the new files alone. */
  private static CompactionResult assertApplied(
      Table table, TableCompaction.Builder compaction, int liveRows) throws IOException {
    List<String> before = Fixtures.rows(table);
    assertThat(before).hasSize(liveRows);
    TableCompaction.Plan plan = compaction.verify(true).build().plan();
    assertThat(plan.estimate().after().rows()).isEqualTo(liveRows);
    CompactionResult result = plan.execute();
    assertThat(result.skipped()).isEmpty();
    assertThat(Fixtures.rows(table)).isEqualTo(before);
    assertThat(Fixtures.files(table).stream().mapToLong(DataFile::recordCount).sum())
        .isEqualTo(liveRows);
    return result;
  }

  private static void append(Table table, Record... rows) throws IOException {
    Fixtures.append(table, List.of(Fixtures.write(table, List.of(rows))));
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "AVRO", "ORC"})
  void appliesDeleteFilesOfEveryFormatAndScope(FileFormat format) throws IOException {
    Table table = Fixtures.smallFiles(Fixtures.table(folder, Fixtures.SIMPLE));
    List<DataFile> files = new ArrayList<>(Fixtures.files(table));
    DeleteFiles.commit(
        table,
        List.of(
            DeleteFiles.positions(table, format, files.subList(0, 1), 0, 1),
            DeleteFiles.positions(table, format, files.subList(0, 1), 1, 2),
            DeleteFiles.positions(table, format, files.subList(0, 3), 9, 10, 1L << 40),
            DeleteFiles.keys(
                table,
                format,
                table.spec(),
                null,
                List.of(row(table.schema().select("id"), 45L)))));

    assertApplied(table, everything(table), 43);
  }

  @Test
  void appliesDeletionVectorsThatShareAFile() throws IOException {
    Table table =
        Fixtures.smallFiles(
            Fixtures.table(folder, Fixtures.SIMPLE).withProperty("format-version", "3"));
    DeleteFiles.commit(
        table, DeleteFiles.vectors(table, Fixtures.files(table).subList(1, 4), 0, 7));

    assertApplied(table, everything(table), 44);
  }

  @Test
  void countsPositionsAcrossRowGroupsAndCopiesThoseWithoutADeletedRow() throws IOException {
    Table table =
        Fixtures.table(folder, Fixtures.SIMPLE)
            .withProperty("write.parquet.row-group-size-bytes", "20000")
            .withProperty("write.parquet.page-row-limit", "100")
            .create();
    Fixtures.appendFiles(table, 0, 1, 10_000);
    List<DataFile> files = Fixtures.files(table);
    assertThat(files.get(0).splitOffsets()).hasSizeGreaterThan(3);
    DeleteFiles.commit(
        table, List.of(DeleteFiles.positions(table, FileFormat.PARQUET, files, 5000)));

    CompactionResult result =
        assertApplied(table, everything(table).write(write -> write.copyRowGroupsOver(0)), 9999);

    assertThat(result.bytesByTier()).containsOnlyKeys("rowgroup", "page");
    assertThat(result.bytesByTier().get("rowgroup"))
        .isGreaterThan(2 * result.bytesByTier().get("page"));
  }

  @Test
  void deletedValuesAreNowhereInTheNewFileOrItsBounds() throws IOException {
    Table table =
        Fixtures.table(folder, KEYS)
            .withProperty("write.parquet.compression-codec", "uncompressed")
            .withProperty("write.parquet.page-row-limit", "100")
            .create();
    Record[] rows = new Record[1000];
    Arrays.setAll(rows, i -> row(KEYS, i, i == 999 ? "zz-secret" : "name" + i % 3, 1.0));
    append(table, rows);
    DeleteFiles.deleteKeys(table, List.of(row(KEYS.select("id"), 999)));

    assertApplied(table, everything(table), 999);

    DataFile file = Fixtures.files(table).get(0);
    assertThat(
            new String(Files.readAllBytes(Path.of(file.location())), StandardCharsets.ISO_8859_1))
        .contains("name2")
        .doesNotContain("secret");
    assertThat(
            Conversions.<Integer>fromByteBuffer(Types.IntegerType.get(), file.upperBounds().get(1)))
        .isEqualTo(998);
    assertThat(StandardCharsets.UTF_8.decode(file.upperBounds().get(2)).toString())
        .isEqualTo("name2");
  }

  @Test
  void aGroupWithoutLiveRowsCommitsOnlyRemovals() throws IOException {
    Table table = Fixtures.smallFiles(Fixtures.table(folder, Fixtures.SIMPLE));
    long[] all = LongStream.range(0, 10).toArray();
    DeleteFiles.commit(
        table,
        List.of(DeleteFiles.positions(table, FileFormat.PARQUET, Fixtures.files(table), all)));

    assertApplied(table, TableCompaction.builder(table), 0);

    assertThat(Fixtures.files(table)).isEmpty();
  }

  @Test
  void anUpsertDeletesOnlyOlderVersionsOfItsKey() throws IOException {
    Table table = Fixtures.table(folder, KEYS).create();
    for (int commit = 0; commit < 6; commit++) {
      List<Record> rows = new ArrayList<>();
      List<Record> keys = new ArrayList<>();
      for (int id = 2 * commit; id < 2 * commit + 5; id++) {
        rows.add(row(KEYS, id, "version " + commit, 0.0));
        keys.add(row(KEYS.select("id"), id));
      }
      table
          .newRowDelta()
          .addRows(Fixtures.write(table, rows))
          .addDeletes(DeleteFiles.keys(table, FileFormat.PARQUET, table.spec(), null, keys))
          .commit();
    }

    assertApplied(table, TableCompaction.builder(table), 15);
  }

  @Test
  void keysMatchOnAllTheirColumnsWithNullEqualToNull() throws IOException {
    Table table = Fixtures.table(folder, KEYS).create();
    append(
        table,
        row(KEYS, 1, "a", 1.0),
        row(KEYS, 1, "b", 1.0),
        row(KEYS, 1, null, 1.0),
        row(KEYS, 1, "", 1.0),
        row(KEYS, null, "a", 1.0),
        row(KEYS, 2, "c", Double.NaN),
        row(KEYS, 3, "c", null),
        row(KEYS, 4, "c", -0.0),
        row(KEYS, 5, "c", 0.0));
    Schema pair = KEYS.select("id", "name");
    DeleteFiles.deleteKeys(table, List.of(row(pair, 1, "a"), row(pair, 1, null)));
    Schema score = KEYS.select("score");
    DeleteFiles.deleteKeys(
        table, List.of(row(score, Double.NaN), GenericRecord.create(score), row(score, 0.0)));

    assertApplied(table, everything(table), 4);
  }

  @Test
  void keysFollowWideningRenamesAndAddedColumns() throws IOException {
    Table table = Fixtures.table(folder, KEYS).create();
    append(table, row(KEYS, -1, "a", 1.0), row(KEYS, 2, "b", 1.0), row(KEYS, 3, "c", 1.0));
    DeleteFiles.deleteKeys(table, List.of(row(KEYS.select("id"), -1)));
    table
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .renameColumn("name", "label")
        .addColumn("added", Types.StringType.get())
        .commit();
    append(table, row(table.schema(), 2L, "d", 1.0, "x"), row(table.schema(), -1L, "e", 1.0, "x"));
    DeleteFiles.deleteKeys(table, List.of(row(table.schema().select("id", "added"), 2L, null)));

    assertApplied(table, everything(table), 3);
  }

  @Test
  void aDroppedKeyColumnStillCounts() throws IOException {
    Table table = Fixtures.table(folder, KEYS).create();
    append(table, row(KEYS, 1, "gone", 1.0), row(KEYS, 2, "kept", 2.0));
    DeleteFiles.deleteKeys(table, List.of(row(KEYS.select("name"), "gone")));
    table.updateSchema().deleteColumn("name").commit();
    table.updateSchema().addColumn("name", Types.StringType.get()).commit();
    append(table, row(table.schema(), 3, 3.0, "gone"));

    everything(table).build().plan().execute();

    assertThat(Fixtures.rows(table)).containsExactly("[2, 2.0, null]", "[3, 3.0, gone]");
  }

  @Test
  void keysMayLieInStructs() throws IOException {
    Schema schema =
        new Schema(
            required(1, "key", Types.StructType.of(required(3, "id", Types.LongType.get()))),
            optional(2, "name", Types.StringType.get()));
    Table table = Fixtures.table(folder, schema).create();
    Schema inner = schema.findType("key").asStructType().asSchema();
    append(table, row(schema, row(inner, 1L), "a"), row(schema, row(inner, 2L), "b"));
    DeleteFiles.deleteKeys(table, List.of(row(schema.select("key"), row(inner, 2L))));

    assertApplied(table, everything(table), 1);
  }

  @Test
  void deletesKeepToTheirPartitionUnlessTheyAreGlobal() throws IOException {
    Table table = Fixtures.table(folder, KEYS).create();
    PartitionSpec global = table.spec();
    table.updateSpec().addField("name").commit();
    append(table, row(KEYS, 1, "a", 1.0), row(KEYS, 2, "a", 1.0));
    DataFile first = Fixtures.files(table).get(0);
    append(table, row(KEYS, 1, "b", 1.0), row(KEYS, 2, "b", 1.0));
    Schema id = KEYS.select("id");
    DeleteFiles.commit(
        table,
        List.of(
            DeleteFiles.keys(
                table, FileFormat.PARQUET, table.spec(), first.partition(), List.of(row(id, 1))),
            DeleteFiles.keys(table, FileFormat.PARQUET, global, null, List.of(row(id, 2)))));
    // Files of an old spec share a group, whatever their partitions.
    table.updateSpec().removeField("name").commit();

    assertApplied(table, everything(table), 1);
  }

  @Test
  void deletesLargerThanTheMemoryAreAppliedInRounds() throws IOException {
    Table table = Fixtures.table(folder, Fixtures.SIMPLE).create();
    Fixtures.appendFiles(table, 0, 3, 20_000);
    Schema id = table.schema().select("id");
    DeleteFiles.deleteKeys(
        table, LongStream.range(0, 40_000).mapToObj(i -> row(id, 3 * i)).toList());

    assertApplied(
        table,
        everything(table).engine(EngineOptions.defaults().withThreads(1).withMemory(1 << 20)),
        40_000);
  }

  @Test
  void positionsMayBeOptionalUnsortedRepeatedAndBesideTheirRows() throws IOException, SQLException {
    Table table = Fixtures.smallFiles(Fixtures.table(folder, Fixtures.SIMPLE));
    List<DataFile> files = Fixtures.files(table);
    MessageType type =
        MessageTypeParser.parseMessageType(
            """
            message schema {
              optional binary file_path (STRING) = 2147483546;
              optional int64 pos (INT_64) = 2147483545;
              required group row = 2147483544 { optional int64 id = 1; }
            }
            """);
    int[] positions = {7, 3, 2, 3, 7, 0};
    Path path = folder.resolve("deletes.parq");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(type).build()) {
      for (int i = 0; i < positions.length; i++) {
        Group row = new SimpleGroup(type);
        row.append("file_path", files.get(i % 2).location())
            .append("pos", (long) positions[i])
            .addGroup("row");
        writer.write(row);
      }
    }
    DeleteFiles.commit(
        table,
        List.of(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofPositionDeletes()
                .withPath(path.toString())
                .withFormat(FileFormat.PARQUET)
                .withRecordCount(positions.length)
                .withFileSizeInBytes(Files.size(path))
                .build()));
    List<String> gone =
        new ArrayList<>(
            Fixtures.rows(
                IcebergGenerics.read(table).useSnapshot(table.currentSnapshot().parentId()), 2));

    everything(table).build().plan().execute();

    gone.removeAll(Fixtures.rows(table));
    assertThat(gone)
        .containsExactlyInAnyOrder(
            rowAt(files.get(0), 2),
            rowAt(files.get(0), 7),
            rowAt(files.get(1), 0),
            rowAt(files.get(1), 3));
  }

  private static String rowAt(DataFile file, int position) throws SQLException {
    return Fixtures.duckDb(
            "SELECT '[' || id || ', ' || coalesce(name, 'null') || ']' FROM read_parquet(?)",
            file.location())
        .get(position);
  }

  @Test
  void aCutOffAvroDeleteFileBringsNoRowBack() throws IOException {
    Table table = Fixtures.smallFiles(Fixtures.table(folder, Fixtures.SIMPLE));
    DeleteFile deletes = DeleteFiles.positions(table, FileFormat.AVRO, Fixtures.files(table), 1);
    DeleteFiles.commit(table, List.of(deletes));
    Path path = Path.of(deletes.location());
    Files.write(path, Arrays.copyOf(Files.readAllBytes(path), (int) Files.size(path) - 20));
    Files.deleteIfExists(path.resolveSibling("." + path.getFileName() + ".crc"));

    assertThatIOException()
        .isThrownBy(() -> everything(table).build().plan().execute())
        .withMessageContainingAll(deletes.location(), "0 rows", "says 5");
    assertThat(Fixtures.files(table)).hasSize(5);
  }

  @Test
  void aLostDeleteFileFailsTheRunAndChangesNothing() throws IOException {
    Table table = Fixtures.smallFiles(Fixtures.table(folder, Fixtures.SIMPLE));
    DeleteFile deletes =
        DeleteFiles.positions(table, FileFormat.PARQUET, Fixtures.files(table).subList(4, 5), 1);
    DeleteFiles.commit(table, List.of(deletes));
    table.io().deleteFile(deletes.location());
    List<Path> onDisk = Fixtures.parquetOnDisk(folder);

    assertThatThrownBy(() -> Fixtures.compact(table))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(Path.of(deletes.location()).getFileName().toString());

    assertThat(Fixtures.files(table)).hasSize(5);
    assertThat(Fixtures.parquetOnDisk(folder)).isEqualTo(onDisk);
  }
}
