package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.iceberg.internal.table.TableOverride;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Iceberg merges manifests in one thread, so each request that it makes there is a wait. */
class ManifestMergeTest {
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  private static final String WRITE = "write ";

  private final List<String> requests = Collections.synchronizedList(new ArrayList<>());

  @ParameterizedTest
  @ValueSource(ints = {6, 12})
  void theMergeReadsNothingFromAStore(int compactedFiles) throws IOException {
    try (InMemoryCatalog catalog = new InMemoryCatalog()) {
      Table table = create(catalog);
      for (int i = 0; i < 12; i++) {
        table.newFastAppend().appendFile(write(table, simpleRows(table, i * 10L, 10))).commit();
      }
      List<String> before = rows(table);

      TableCompaction.builder(recorded(table))
          .where("id < " + compactedFiles * 10)
          .build()
          .plan()
          .execute();

      assertThat(rows(table)).isEqualTo(before);
      assertThat(files(table)).hasSize(13 - compactedFiles);
      assertThat(table.currentSnapshot().dataManifests(table.io())).hasSize(1);
      String merged = table.currentSnapshot().dataManifests(table.io()).get(0).path();
      assertThat(requests.subList(requests.indexOf(WRITE + merged), requests.size()))
          .noneMatch(request -> request.matches("read .*-m\\d+\\.avro"));
    }
  }

  @Test
  void aManifestThatIsLongerThanItsListSaysLosesNoFile() throws IOException {
    try (InMemoryCatalog catalog = new InMemoryCatalog()) {
      Table table = create(catalog);
      for (int i = 0; i < 12; i++) {
        ManifestWriter<DataFile> writer =
            ManifestFiles.write(
                2,
                table.spec(),
                table.io().newOutputFile(table.location() + "/metadata/" + i + ".avro"),
                null);
        try (writer) {
          writer.add(write(table, simpleRows(table, i * 10L, 10)));
        }
        ManifestFile manifest = writer.toManifestFile();
        long stated = manifest.length() - (i == 11 ? 20 : 0);
        table
            .newFastAppend()
            .appendManifest(TableOverride.of(ManifestFile.class, manifest, "length", () -> stated))
            .commit();
      }
      List<String> before = rows(table);

      TableCompaction.builder(table).where("id < 60").build().plan().execute();

      assertThat(rows(table)).isEqualTo(before);
      assertThat(files(table)).hasSize(7);
    }
  }

  private static Table create(InMemoryCatalog catalog) {
    catalog.initialize("memory", Map.of("warehouse", "memory://lake"));
    catalog.createNamespace(NAME.namespace());
    return catalog
        .buildTable(NAME, SIMPLE)
        .withProperty(TableProperties.MANIFEST_MIN_MERGE_COUNT, "10")
        .create();
  }

  private Table recorded(Table table) {
    FileIO io = new RecordingIo(table.io(), requests);
    TableOperations operations = ((BaseTable) table).operations();
    return new BaseTable(
        TableOverride.of(TableOperations.class, operations, "io", () -> io), table.name());
  }

  private record RecordingIo(FileIO store, List<String> requests) implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      requests.add("read " + location);
      return store.newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      requests.add(WRITE + location);
      return store.newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
      store.deleteFile(location);
    }
  }
}
