package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.iceberg.cleanup.SnapshotExpiry;
import dev.dovetail.iceberg.cleanup.TableFile;
import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotExpiryTest {
  @TempDir Path folder;

  private Path home() {
    return folder.resolve("t");
  }

  /** Five small files, and then the one that replaced them. */
  private Table compacted() throws IOException {
    Table table = Fixtures.smallFiles(Fixtures.table(home(), SIMPLE));
    Fixtures.compact(table);
    return table;
  }

  private Table aWeekLater() throws IOException {
    return Upkeep.backdate(home(), Duration.ofDays(7));
  }

  private static SnapshotExpiry.Result expire(Table table) throws IOException {
    return SnapshotExpiry.builder(table).plan().execute();
  }

  @Test
  void itDeletesExactlyWhatIcebergsOwnExpiryWould() throws IOException {
    Table built = compacted();
    Fixtures.deletePosition(built, Fixtures.files(built).get(0), 1);
    Fixtures.deleteEqual(built, 5);
    built.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    Fixtures.appendFiles(built, 100, 2, 5);
    Table table = aWeekLater();
    Fixtures.appendFiles(table, 200, 1, 5);
    List<String> icebergs = Collections.synchronizedList(new ArrayList<>());
    Upkeep.copy(home(), folder.resolve("copy"))
        .expireSnapshots()
        .deleteWith(icebergs::add)
        .commit();
    List<Path> before = Upkeep.filesIn(home());

    SnapshotExpiry expiry = SnapshotExpiry.builder(table).plan();
    assertThat(expiry.preview().snapshots()).hasSize(6);
    assertThat(Upkeep.filesIn(home())).isEqualTo(before);
    SnapshotExpiry.Result result = expiry.execute();

    assertThat(result.files()).isEqualTo(expiry.preview().files());
    assertThat(result.files())
        .extracting(TableFile::location)
        .containsExactlyInAnyOrderElementsOf(icebergs)
        .noneMatch(file -> table.io().newInputFile(file).exists());
    assertThat(result.files()).filteredOn(file -> file.kind() == TableFile.Kind.DATA).hasSize(6);
    assertThat(table.snapshots()).hasSize(1);
    assertThat(Fixtures.rows(table)).hasSize(15);
    assertThat(expire(table).changesTable()).isFalse();
  }

  @Test
  void keepingLessThanTheTableAsksForNeedsForce() throws IOException {
    Table table = compacted();
    table.updateProperties().set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "2").commit();

    assertThat(expire(table).snapshots()).isEmpty();
    assertThatThrownBy(SnapshotExpiry.builder(table).olderThan(Instant.now())::plan)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("5d", "--force");
    assertThatThrownBy(SnapshotExpiry.builder(table).retainLast(1)::plan)
        .hasMessageContainingAll("2 snapshots", "--force");

    SnapshotExpiry.builder(table)
        .olderThan(Instant.now())
        .retainLast(1)
        .force(true)
        .plan()
        .execute();
    assertThat(Fixtures.parquetOnDisk(home())).hasSize(1);
  }

  @Test
  void aTagKeepsItsFilesEvenIfItIsSetAfterThePlan() throws IOException {
    compacted();
    Table table = aWeekLater();
    long first = table.currentSnapshot().parentId();
    SnapshotExpiry expiry = SnapshotExpiry.builder(table).plan();
    assertThat(Upkeep.snapshotIds(expiry.preview().snapshots())).containsExactly(first);

    PathTables.load(home().toString()).manageSnapshots().createTag("audit", first).commit();

    assertThat(expiry.execute().files()).isEmpty();
    assertThat(IcebergGenerics.read(table).useSnapshot(first).build()).hasSize(50);
  }

  @Test
  void aTagPastItsOwnAgeGoes() throws IOException {
    Table built = compacted();
    long first = built.currentSnapshot().parentId();
    built.manageSnapshots().createTag("day", first).setMaxRefAgeMs("day", 86_400_000).commit();

    assertThat(expire(aWeekLater()).removedRefs()).containsExactly("day");
    assertThat(Fixtures.parquetOnDisk(home())).hasSize(1);
  }

  @Test
  void aFileThatWasAddedAgainUnderAnotherSpellingStays() throws IOException {
    Table built = Fixtures.smallFiles(Fixtures.table(home(), SIMPLE));
    DataFile file = Fixtures.files(built).get(0);
    built.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    Table table = aWeekLater();
    SnapshotExpiry expiry = SnapshotExpiry.builder(table).plan();
    DataFile again =
        DataFiles.builder(table.spec()).copy(file).withPath("file:" + file.location()).build();
    Fixtures.append(PathTables.load(home().toString()), List.of(again));

    expiry.execute();

    assertThat(Fixtures.parquetOnDisk(home())).hasSize(1);
    assertThat(Fixtures.rows(table)).hasSize(10);
  }

  @Test
  void aPuffinFileStaysWhileOneOfItsVectorsIsLive() throws IOException {
    Table built =
        Fixtures.smallFiles(
            Fixtures.table(home(), SIMPLE).withProperty(TableProperties.FORMAT_VERSION, "3"));
    DeleteFiles.commit(built, DeleteFiles.vectors(built, Fixtures.files(built), 0));
    ColumnExpiry.builder(built).column("name").where("id < 10").plan().execute();
    Table table = aWeekLater();

    assertThat(expire(table).snapshots()).hasSize(2);
    assertThat(Fixtures.rows(table)).hasSize(45);
  }

  @Test
  void thePreviewWarnsOfImportedFilesThatWouldGo() throws IOException {
    Table source = Fixtures.smallFiles(Fixtures.table(folder.resolve("source"), SIMPLE));
    Table built = Fixtures.table(home(), SIMPLE).create();
    Fixtures.append(built, Fixtures.files(source));
    Fixtures.compact(built);

    assertThat(SnapshotExpiry.builder(aWeekLater()).plan().preview().warnings())
        .singleElement()
        .asString()
        .contains("outside the table's location", "source/data");
  }

  @Test
  void historyStaysBackToEachFlinkJobsLastCommit() throws IOException {
    Table built = Fixtures.smallFiles(Fixtures.table(home(), SIMPLE));
    Upkeep.flinkCommit(built, "paused", 1);
    long paused = Upkeep.flinkCommit(built, "paused", 2);
    Fixtures.compact(built);
    long between = built.currentSnapshot().snapshotId();
    long running = Upkeep.flinkCommit(built, "running", 9);
    // A branch's own limit overrides whatever is asked of Iceberg's expiry.
    built.manageSnapshots().setMaxSnapshotAgeMs("main", 1).commit();
    Table table = aWeekLater();

    SnapshotExpiry.Result result = expire(table);

    assertThat(Upkeep.snapshotIds(table.snapshots())).containsExactly(paused, between, running);
    assertThat(result.held()).containsOnlyKeys(paused, between);
    assertThat(result.held().get(paused)).contains("Flink job paused");
    assertThat(IcebergGenerics.read(table).useSnapshot(paused).build()).hasSize(50);

    SnapshotExpiry.Result forced = SnapshotExpiry.builder(table).force(true).plan().execute();
    assertThat(Upkeep.snapshotIds(table.snapshots())).containsExactly(running);
    assertThat(forced.warnings()).singleElement().asString().contains("paused");
  }

  @Test
  void aDamagedManifestThatStaysStopsItButOneThatGoesDoesNot() throws IOException {
    compacted();
    Table table = aWeekLater();
    Path kept = Path.of(table.currentSnapshot().allManifests(table.io()).get(0).path());
    Path aside = Files.move(kept, folder.resolve("aside"));

    assertThatThrownBy(() -> expire(table)).hasMessageContainingAll("nothing was", kept.toString());
    assertThat(table.snapshots()).hasSize(2);

    Files.move(aside, kept);
    Files.delete(
        Path.of(table.snapshot(table.currentSnapshot().parentId()).manifestListLocation()));
    assertThat(expire(table).warnings()).singleElement().asString().contains("orphans");
    assertThat(table.snapshots()).hasSize(1);
    assertThat(Fixtures.rows(table)).hasSize(50);
  }

  @Test
  void aCopyOfTheFolderOrATableThatSharesFilesIsRefused() throws IOException {
    compacted();
    Table table = aWeekLater();
    Table copy = Upkeep.copy(home(), folder.resolve("copy"));
    SnapshotExpiry planned = SnapshotExpiry.builder(table).plan();
    table.updateProperties().set(TableProperties.GC_ENABLED, "false").commit();

    assertThatThrownBy(() -> expire(copy)).hasMessageContaining("is a copy");
    assertThatThrownBy(() -> expire(table)).hasMessageContaining("gc.enabled");
    assertThatThrownBy(planned::execute).hasMessageContaining("nothing was deleted");
    assertThat(Fixtures.parquetOnDisk(home())).hasSize(6);
  }
}
