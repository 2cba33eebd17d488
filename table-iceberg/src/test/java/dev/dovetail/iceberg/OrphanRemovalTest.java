package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.iceberg.cleanup.OrphanRemoval;
import dev.dovetail.scans.LoggedScan;
import dev.dovetail.scans.ScanLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.ImmutableGenericPartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrphanRemovalTest {
  @TempDir Path warehouse;

  private Path home() {
    return warehouse.resolve("t");
  }

  private Table table() throws IOException {
    Table table = Fixtures.table(home(), SIMPLE).create();
    Fixtures.appendFiles(table, 0, 2, 10);
    return table;
  }

  private Path plant(String relative) throws IOException {
    Path file = home().resolve(relative);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "left behind");
  }

  private List<Path> ageEverything() throws IOException {
    List<Path> files = Upkeep.filesIn(warehouse);
    files.forEach(file -> Upkeep.age(file, Duration.ofDays(10)));
    return files;
  }

  private static OrphanRemoval.Result remove(Table table) throws IOException {
    return OrphanRemoval.builder(table).plan().execute();
  }

  /** The run fails, and even the plain orphan beside the doubt stays. */
  private void assertStops(Table table, String... words) throws IOException {
    plant("data/orphan.parquet");
    List<Path> before = ageEverything();
    assertThatThrownBy(() -> remove(table))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(words);
    assertThat(Upkeep.filesIn(warehouse)).isEqualTo(before);
  }

  /** Commits a file that lies in the table's folder under another spelling of its location. */
  private Path appendSpelled(Table table, UnaryOperator<String> spelling) throws IOException {
    DataFile file = Fixtures.write(table, Fixtures.simpleRows(table, 100, 5));
    String location = spelling.apply(file.location());
    Fixtures.append(
        table, List.of(DataFiles.builder(table.spec()).copy(file).withPath(location).build()));
    return Path.of(file.location());
  }

  @Test
  void everyKindOfLiveFileStaysAndOnlyOldOrphansGo() throws IOException {
    Table table = table();
    long first = table.currentSnapshot().snapshotId();
    Fixtures.deletePosition(table, Fixtures.files(table).get(0), 1);
    Fixtures.deleteEqual(table, 5);
    table.manageSnapshots().createBranch("audit", first).commit();
    table.newAppend().appendFile(Upkeep.newFile(table, 50)).toBranch("audit").commit();
    table.newAppend().appendFile(Upkeep.newFile(table, 60)).stageOnly().commit();
    table.newDelete().deleteFile(Fixtures.files(table).get(1)).commit();
    String statistics = plant("metadata/table.stats").toString();
    table
        .updateStatistics()
        .setStatistics(new GenericStatisticsFile(first, statistics, 11, 1, List.of()))
        .commit();
    table
        .updatePartitionStatistics()
        .setPartitionStatistics(
            ImmutableGenericPartitionStatisticsFile.builder()
                .snapshotId(first)
                .path(plant("metadata/partition-stats.parquet").toString())
                .fileSizeInBytes(11)
                .build())
        .commit();
    List<Path> kept = new ArrayList<>(Upkeep.filesIn(warehouse));
    List<Path> orphans = List.of(plant("data/a b%20c.parquet"), plant("metadata/snap-1.avro"));
    ageEverything();
    Path young = plant("data/being-written.parquet");
    Upkeep.age(young, Duration.ofHours(71));
    kept.add(young);
    List<String> rows = Fixtures.rows(table);

    OrphanRemoval removal = OrphanRemoval.builder(table).plan();
    assertThat(removal.preview().orphans())
        .extracting(orphan -> Path.of(orphan.location()))
        .isEqualTo(orphans);
    assertThat(orphans).allMatch(Files::exists);

    assertThat(removal.execute().bytes()).isEqualTo(22);
    assertThat(Upkeep.filesIn(warehouse)).containsExactlyInAnyOrderElementsOf(kept);
    assertThat(Fixtures.rows(table)).isEqualTo(rows);
  }

  @Test
  void filesOfTheLastDayNeedForce() throws IOException {
    Table table = table();
    Path young = plant("data/young.parquet");
    OrphanRemoval.Builder builder =
        OrphanRemoval.builder(table).olderThan(Instant.now().plusSeconds(5));

    assertThatThrownBy(builder::plan)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("--force");
    assertThat(young).exists();

    builder.force(true).plan().execute();
    assertThat(young).doesNotExist();
    assertThat(Fixtures.rows(table)).hasSize(20);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aManifestOrListThatIsMissingOrCutOffStopsIt(boolean list) throws IOException {
    Table table = table();
    Snapshot old = table.currentSnapshot();
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    Path damaged =
        Path.of(list ? old.manifestListLocation() : old.allManifests(table.io()).get(0).path());
    byte[] bytes = Files.readAllBytes(damaged);
    byte[] marker = Arrays.copyOfRange(bytes, bytes.length - 16, bytes.length);
    int header = new String(bytes, ISO_8859_1).indexOf(new String(marker, ISO_8859_1)) + 16;

    for (int length : List.of(0, header / 2, header, header + 20, bytes.length - 1)) {
      Files.write(damaged, Arrays.copyOf(bytes, length));
      assertStops(table, damaged.toString());
    }
    Files.delete(damaged);
    assertStops(table, damaged.toString());
  }

  @Test
  void aSummaryThatCountsTooManyFilesDoesNotStopIt() throws IOException {
    table();
    Path version = home().resolve("metadata/v2.metadata.json");
    Files.writeString(
        version, Files.readString(version).replaceAll("(total-data-files\" ?: ?\")2", "$19"));
    Table table = PathTables.load(home().toString());
    assertThat(table.currentSnapshot().summary()).containsEntry("total-data-files", "9");
    plant("data/orphan.parquet");
    ageEverything();

    assertThat(remove(table).orphans()).hasSize(1);
    assertThat(Fixtures.rows(table)).hasSize(20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file:", "file://", "FILE:", "/.", "file:/./"})
  void aLiveFileStaysHoweverItsLocationIsSpelled(String prefix) throws IOException {
    Table table = table();
    Path live = appendSpelled(table, path -> prefix + path.replace("/data/", "//data/../data/"));
    Path orphan = plant("data/orphan.parquet");
    ageEverything();

    remove(table);

    assertThat(live).exists();
    assertThat(orphan).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"file://localhost", "viewfs:"})
  void aLiveFileOnWhatMayBeAnotherStoreStopsIt(String store) throws IOException {
    Table table = table();
    Path live = appendSpelled(table, path -> store + path);

    assertStops(table, store + live, "--equal-scheme");

    OrphanRemoval.Result result =
        OrphanRemoval.builder(table)
            .equalAuthority("localhost", "")
            .equalScheme("viewfs", "file")
            .plan()
            .execute();
    assertThat(result.orphans()).hasSize(1);
    assertThat(live).exists();
  }

  @Test
  void linksAreNeverFollowedAndWhatTheyNameStays() throws IOException {
    Table table = table();
    Path alias = Files.createSymbolicLink(warehouse.resolve("alias"), home());
    Path throughAlias = appendSpelled(table, path -> path.replace("/t/data/", "/alias/data/"));
    Path target = appendSpelled(table, path -> home().resolve("data/link.parquet").toString());
    Files.createSymbolicLink(home().resolve("data/link.parquet"), target);
    Path elsewhere = plant("../elsewhere/precious.csv");
    Files.createSymbolicLink(home().resolve("data/outside"), elsewhere.getParent());
    ageEverything();

    assertThat(remove(PathTables.load(alias.toString())).orphans()).isEmpty();
    assertThat(List.of(throughAlias, target, elsewhere)).allMatch(Files::exists);
    assertThat(Fixtures.rows(table)).hasSize(30);
  }

  @Test
  void aFileWithTheNameAndSizeOfAMissingLiveOneIsSpared() throws IOException {
    Table table = table();
    Path moved = appendSpelled(table, path -> path.replace("/t/data/", "/old-mount/data/"));
    ageEverything();

    assertThat(remove(table).spared())
        .singleElement()
        .satisfies(spared -> assertThat(spared.reason()).contains("old-mount"));
    assertThat(moved).exists();
  }

  @Test
  void aTableInsideTheLocationStopsIt() throws IOException {
    Table table = table();
    Table inner = Fixtures.smallFiles(Fixtures.table(home().resolve("inner"), SIMPLE));

    assertStops(table, "inner/metadata/v", "another table");
    assertThat(Fixtures.rows(inner)).hasSize(50);
  }

  @Test
  void aTableThatSharesTheLocationStopsIt() throws IOException {
    try (JdbcCatalog catalog = Upkeep.catalog(warehouse, "main", Map.of())) {
      Table one = Fixtures.smallFiles(sharing(catalog, "db.one"));
      Table other = Fixtures.smallFiles(sharing(catalog, "db.other"));

      assertStops(one, "another table");
      assertThat(Fixtures.rows(other)).hasSize(50);
    }
  }

  private Catalog.TableBuilder sharing(Catalog catalog, String name) {
    return catalog.buildTable(TableIdentifier.parse(name), SIMPLE).withLocation(home().toString());
  }

  @Test
  void aSecondCatalogThatHasWrittenToTheTableStopsIt() throws IOException {
    try (JdbcCatalog old = Upkeep.catalog(warehouse, "old", Map.of());
        JdbcCatalog current = Upkeep.catalog(warehouse, "current", Map.of())) {
      Table stale = Fixtures.smallFiles(sharing(old, "db.t"));
      Table moved =
          current.registerTable(
              TableIdentifier.parse("db.t"), TableUtil.metadataFileLocation(stale));
      Fixtures.appendFiles(moved, 100, 1, 5);
      assertStops(stale, "another catalog");

      Fixtures.appendFiles(moved, 200, 1, 5);
      stale.updateProperties().set("comment", "newer than all of the other's").commit();
      assertStops(stale, "another catalog");
      assertThat(Fixtures.rows(moved)).hasSize(60);
    }
  }

  @Test
  void theTablesOwnForgottenVersionsAreOrphans() throws IOException {
    Table table = table();
    table.updateProperties().set(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "1").commit();
    table.updateProperties().set("comment", "a").commit();
    ageEverything();

    assertThat(remove(table).orphans())
        .extracting(orphan -> Path.of(orphan.location()).getFileName().toString())
        .containsExactly("v1.metadata.json", "v2.metadata.json");
    assertThat(Fixtures.rows(PathTables.load(home().toString()))).hasSize(20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delta/_delta_log/0.json",
        ".hoodie/x",
        "schema/schema-0",
        "main/t/ducklake-0198c0de-7a11-7c3e-9d52-3f6b1a2c4d5e.parquet",
        "view/1-a.gz.metadata.json"
      })
  void anyOtherLogStopsIt(String log) throws IOException {
    Table table = table();
    plant(log);
    assertStops(table, log);
  }

  @Test
  void aTableWhoseNameStartsTheSameIsLeftAlone() throws IOException {
    Table table = table();
    Table sibling = Fixtures.smallFiles(Fixtures.table(warehouse.resolve("t_2"), SIMPLE));
    plant("../t_2/data/its-own-orphan.parquet");
    ageEverything();

    assertThat(remove(table).orphans()).isEmpty();
    assertThat(Fixtures.rows(sibling)).hasSize(50);
  }

  @Test
  void aTableThatMayShareItsFilesStopsIt() throws IOException {
    Table table = table();
    table.updateProperties().set(TableProperties.GC_ENABLED, "false").commit();
    assertStops(table, "gc.enabled");
  }

  @Test
  void aCopyOfTheFolderCannotDeleteTheOriginalsFiles() throws IOException {
    Table table = table();
    Table copy = Upkeep.copy(home(), warehouse.resolve("backup"));
    Fixtures.appendFiles(table, 100, 1, 5);

    assertStops(copy, "is a copy");
    assertThat(Fixtures.rows(table)).hasSize(25);
  }

  @Test
  void hiddenFilesAndTheScanLogAreNoOrphansButHiddenPartitionsHaveSome() throws IOException {
    Table table = table();
    table.updateSpec().addField("_part", Expressions.bucket("id", 2)).commit();
    LoggedScan scan =
        new LoggedScan(Instant.now(), "e", 1, Set.of(1), Set.of(), Set.of(), Set.of(), 0);
    new ScanLog(table).append(List.of(scan));
    table.updateProperties().set(ScanLog.PATH_PROPERTY, "file:" + home() + "/logs/").commit();
    new ScanLog(table).append(List.of(scan));
    plant("_checkpoints/1");
    plant("data/.staging/part");
    Path orphan = plant("data/_part=1/orphan.parquet");
    ageEverything();

    assertThat(remove(table).orphans())
        .extracting(OrphanRemoval.Orphan::location)
        .containsExactly(orphan.toString());
  }

  @Test
  void aFileThatIsCommittedAfterThePlanStays() throws IOException {
    Table table = table();
    DataFile late = Upkeep.newFile(table, 100);
    ageEverything();
    OrphanRemoval removal = OrphanRemoval.builder(table).plan();
    assertThat(removal.preview().orphans()).hasSize(1);

    Fixtures.append(PathTables.load(home().toString()), List.of(late));

    assertThat(removal.execute().orphans()).isEmpty();
    assertThat(Fixtures.rows(table)).hasSize(25);
  }

  @Test
  void whatAPausedFlinkJobMayStillCommitIsSpared() throws IOException {
    Table table = table();
    Path older = plant("data/older.parquet");
    Upkeep.flinkCommit(table, "job-a", 7);
    Path pending = Path.of(Upkeep.newFile(table, 100).location());
    Table paused = Upkeep.backdate(home(), Duration.ofDays(6));
    ageEverything();
    Upkeep.age(pending, Duration.ofDays(6));

    assertThat(remove(paused).spared())
        .singleElement()
        .satisfies(spared -> assertThat(spared.reason()).contains("job-a"));
    assertThat(pending).exists();
    assertThat(older).doesNotExist();

    OrphanRemoval.builder(paused).force(true).plan().execute();
    assertThat(pending).doesNotExist();
  }
}
