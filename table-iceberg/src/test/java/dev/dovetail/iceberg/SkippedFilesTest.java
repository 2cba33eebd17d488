package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static dev.dovetail.iceberg.Fixtures.append;
import static dev.dovetail.iceberg.Fixtures.compact;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.parquetOnDisk;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.simpleRows;
import static dev.dovetail.iceberg.Fixtures.smallFiles;
import static dev.dovetail.iceberg.Fixtures.table;
import static dev.dovetail.iceberg.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkippedFilesTest {
  @TempDir Path folder;

  @Test
  void aTableOfAVersionAboveThreeIsLeftAlone() throws IOException {
    assertSkips(
        smallFiles(
            PathTables.builder("file:" + folder, SIMPLE).withProperty("format-version", "4")),
        5,
        "format version 4");
  }

  @Test
  void aTableWithColumnsThatParquetWouldConfuseIsLeftAlone() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    table.updateSchema().renameColumn("id", "a b").renameColumn("name", "a_x20b").commit();

    assertSkips(table, 5, "both be stored as a_x20b");
  }

  @Test
  void anEncryptedTableIsLeftAloneAndNothingIsWritten() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE).withProperty("format-version", "3"));
    table.updateProperties().set(TableProperties.ENCRYPTION_TABLE_KEY, "key").commit();

    assertSkips(table, 5, "the table is encrypted");
    assertThat(parquetOnDisk(folder)).hasSize(5);
  }

  @Test
  void aFileWithAKeyIsSkipped() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    append(
        table,
        List.of(
            DataFiles.builder(table.spec())
                .copy(write(table, simpleRows(table, 50, 3)))
                .withEncryptionKeyMetadata(ByteBuffer.allocate(1))
                .build()));

    assertThat(compact(table).skipped())
        .singleElement()
        .satisfies(skip -> assertThat(skip.reason()).contains("encrypted"));
    assertThat(files(table)).hasSize(2);
  }

  @Test
  void aFileListedTwiceIsSkipped() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    append(table, files(table).subList(0, 1));

    assertSkips(table, 2, "more than once");
  }

  @Test
  void aFileListedUnderTwoSpellingsKeepsItsRowsTwice() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    DataFile file = files(table).get(0);
    append(
        table,
        List.of(
            DataFiles.builder(table.spec())
                .copy(file)
                .withPath("file://" + file.location())
                .build()));

    assertSkips(table, 2, "more than once");
    assertThat(rows(table)).hasSize(60);
  }

  private static void assertSkips(Table table, int count, String reason) throws IOException {
    List<String> before = rows(table);

    CompactionResult result = compact(table);

    assertThat(result.skipped())
        .hasSize(count)
        .allSatisfy(skip -> assertThat(skip.reason()).contains(reason));
    assertThat(files(table))
        .extracting(DataFile::location)
        .containsAll(result.skipped().stream().map(CompactionResult.Skipped::file).toList());
    assertThat(rows(table)).isEqualTo(before);
  }
}
