package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static dev.dovetail.iceberg.Fixtures.compact;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.parquetOnDisk;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.smallFiles;
import static dev.dovetail.iceberg.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StorageTest {
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");

  @TempDir Path folder;

  @Test
  void aTableOfTheSqliteCatalogIsCompacted() throws IOException {
    try (JdbcCatalog catalog = sqlite("file://" + folder)) {
      assertCompacts(smallFiles(catalog.buildTable(NAME, SIMPLE)));
      assertThat(files(catalog.loadTable(NAME))).hasSize(1);
    }
  }

  @Test
  void filesOffTheLocalDiskGoThroughFileIo() throws IOException {
    try (InMemoryCatalog catalog = new InMemoryCatalog()) {
      catalog.initialize("memory", Map.of("warehouse", folder.toString()));
      catalog.createNamespace(NAME.namespace());

      assertCompacts(smallFiles(catalog.buildTable(NAME, SIMPLE)));
      assertThat(folder).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileWhoseSizeItsWriterOverstatedIsCompacted(boolean local) throws IOException {
    try (InMemoryCatalog catalog = new InMemoryCatalog()) {
      catalog.initialize("memory", Map.of("warehouse", folder.toString()));
      catalog.createNamespace(NAME.namespace());
      Table table = smallFiles(local ? table(folder, SIMPLE) : catalog.buildTable(NAME, SIMPLE));
      Fixtures.appendFiles(table, 50, 1, 10);
      Fixtures.deleteEqual(table, 55);
      List<String> expected = rows(table);
      DataFile file =
          files(table).stream()
              .filter(entry -> entry.dataSequenceNumber() == 2)
              .findAny()
              .orElseThrow();
      table.newDelete().deleteFile(file).commit();
      Fixtures.append(
          table,
          List.of(
              DataFiles.builder(table.spec())
                  .copy(file)
                  .withFileSizeInBytes(2 * file.fileSizeInBytes())
                  .build()));
      Fixtures.deleteEqual(table, 55);

      TableCompaction.builder(table).build().plan().execute();

      assertThat(files(table)).hasSize(1);
      assertThat(rows(table)).hasSize(59).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"'',a b", "file:,a%20b", "file://,100% +#?", "file://,données"})
  void aLocationStandsForItself(String scheme, String name) throws IOException {
    assumeTrue(Charset.forName(System.getProperty("native.encoding")).newEncoder().canEncode(name));

    assertCompacts(smallFiles(PathTables.builder(scheme + folder.resolve(name), SIMPLE)));

    assertThat(parquetOnDisk(folder.resolve(name))).hasSize(6);
  }

  @Test
  void aTableOpenedByARelativePathStoresAbsoluteOnes() throws IOException {
    smallFiles(table(folder, SIMPLE));
    Table table = PathTables.load(Path.of("").toAbsolutePath().relativize(folder).toString());

    assertCompacts(table);

    assertThat(table.currentSnapshot().manifestListLocation()).startsWith(folder.toString());
  }

  @Test
  void hadoopsOwnFileSystemStillReadsTheVersionHint() throws IOException {
    Configuration stock = new Configuration();
    smallFiles(new HadoopTables(stock).buildTable(folder.toString(), SIMPLE));

    assertCompacts(PathTables.load(folder.toString()));

    try (InputStream hint =
        FileSystem.getLocal(stock)
            .open(new org.apache.hadoop.fs.Path(folder + "/metadata/version-hint.text"))) {
      assertThat(hint).hasContent("3");
    }
  }

  @Test
  void aRenameNeverReplacesAnotherWritersVersion() throws IOException {
    Files.writeString(folder.resolve("ours"), "ours");
    Files.writeString(folder.resolve("v2"), "theirs");

    try (FileSystem disk = FileSystem.get(folder.toUri(), HadoopSettings.configuration())) {
      assertThat(
              disk.rename(
                  new org.apache.hadoop.fs.Path(folder + "/ours"),
                  new org.apache.hadoop.fs.Path(folder + "/v2")))
          .isFalse();
    }
    assertThat(folder.resolve("v2")).hasContent("theirs");
  }

  @Test
  void aMetadataFileIsNoTableToCommitTo() throws IOException {
    smallFiles(table(folder, SIMPLE));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> compact(PathTables.load(folder + "/metadata/v2.metadata.json")))
        .withMessageContaining("read-only");
  }

  @Test
  void aPathTableThatACatalogTookOverTakesNoCommitByPath() throws IOException {
    Table byPath = smallFiles(table(folder.resolve("t"), SIMPLE));
    try (JdbcCatalog catalog = sqlite(folder.toString())) {
      catalog
          .registerTable(NAME, folder + "/t/metadata/v2.metadata.json")
          .updateProperties()
          .set("a", "b")
          .commit();

      assertThatIllegalArgumentException()
          .isThrownBy(() -> PathTables.load(folder + "/t"))
          .withMessageContaining("a catalog manages");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> compact(byPath))
          .withMessageContaining("a catalog manages");
      assertThat(parquetOnDisk(folder)).hasSize(5);
      assertCompacts(catalog.loadTable(NAME));
    }
  }

  private JdbcCatalog sqlite(String warehouse) {
    JdbcCatalog catalog = new JdbcCatalog();
    catalog.setConf(HadoopSettings.configuration());
    catalog.initialize(
        "default",
        Map.of("uri", "jdbc:sqlite:" + folder.resolve("catalog.db"), "warehouse", warehouse));
    return catalog;
  }

  private static void assertCompacts(Table table) throws IOException {
    List<String> before = rows(table);
    compact(table);
    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).isEqualTo(before);
  }
}
