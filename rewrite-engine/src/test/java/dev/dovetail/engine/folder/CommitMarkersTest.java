package dev.dovetail.engine.folder;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.tuple;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.format.io.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders as Databricks' commit protocol leaves them. */
class CommitMarkersTest extends InPlaceFixture {
  @Test
  void committedFilesAndThoseWhoseMarkersWereVacuumedAreMerged() throws IOException {
    part(11, 1);
    commit(12, List.of(part(12, 2), part(12, 3)), List.of());
    text("_committed_vacuum99", json(List.of(), List.of("_committed_12", "_committed_vacuum99")));
    text("_started_at", "not a marker");

    assertThat(compact().skipped()).isEmpty();
    assertThat(rowsByFile()).containsExactly(List.of("1", "2", "3"));
  }

  @Test
  void filesThatDoNotCountAreLeftOutWithTheirReason() throws IOException {
    liveOneAndTwoAmongDeadFiles();

    assertThat(compact().skipped())
        .extracting(skip -> Path.of(skip.file()).getFileName().toString(), skip -> skip.reason())
        .containsExactlyInAnyOrder(
            tuple("older.parquet", "a Databricks job removed it (_committed_12)"),
            tuple(name(11, 7), "a Databricks job removed it (_committed_12)"),
            tuple(name(12, 8), "its Databricks job committed without it (_committed_12)"),
            tuple(name(13, 9), "its Databricks job has not committed (_started_13)"));
    assertThat(rowsByFile()).containsExactly(List.of("1", "2"));
  }

  @Test
  void theyAreLeftOutWhenAShellNamesEachFile() throws IOException {
    liveOneAndTwoAmongDeadFiles();

    try (Stream<Path> all = Files.list(in)) {
      compact(all.sorted().toArray(Path[]::new));
    }

    assertThat(rowsByFile()).containsExactly(List.of("1", "2"));
  }

  @Test
  void theyAreLeftOutBehindLinks() throws IOException {
    liveOneAndTwoAmongDeadFiles();
    Path links = Files.createDirectory(temp.resolve("links"));
    Files.createSymbolicLink(links.resolve("a.parquet"), in.resolve(name(11, 7)));
    Files.createSymbolicLink(links.resolve("b.parquet"), in.resolve(name(12, 1)));

    assertThat(compact(links).skipped()).hasSize(1);
    assertThat(rowsByFile()).containsExactly(List.of("1"));
  }

  @Test
  void inspectingAndVerifyingSeeTheSameFiles() throws IOException {
    liveOneAndTwoAmongDeadFiles();

    assertThat(Inspection.of(List.of(in)).totals().rows()).isEqualTo(2);
    assertThat(live()).containsExactly(name(12, 1), name(12, 2));
  }

  @Test
  void aJobThatCommitsDuringTheListingIsSeenWhole() throws IOException {
    String old = part(11, 1);
    AtomicBoolean written = new AtomicBoolean();
    FaultyStore store =
        new FaultyStore(
            (call, real) -> {
              real.run();
              if (call.equals("list") && !written.getAndSet(true)) {
                commit(12, List.of(part(12, 2)), List.of(old));
              }
            });

    assertThat(FolderListing.ofAnyFolder(List.of(store.at(in))).files())
        .map(file -> file.fileName())
        .containsExactly(name(12, 2));
  }

  @Test
  void anEmptyCommitMarkerCommitsNothing() throws IOException {
    part(11, 1);
    part(12, 2);
    text("_started_12", "");
    text("_committed_12", "");

    assertThat(live()).containsExactly(name(11, 1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"added\":[\"a",
        " ",
        "{\"added\":[]}",
        "{\"added\":[],\"removed\":[1]}",
        "{\"added\":[],\"removed\":[\"day=1/a.parquet\"]}",
        "{\"added\":[],\"removed\":[]}{}"
      })
  void aMarkerThatCannotBeReadFailsTheRun(String content) throws IOException {
    part(11, 1);
    text("_committed_12", content);

    assertThatIOException().isThrownBy(this::compact).withMessageContaining("_committed_12");
    assertNothingWritten();
  }

  @Test
  void inPlaceLeavesDeadFilesAndGivesOutputsNoJob() throws IOException {
    liveOneAndTwoAmongDeadFiles();
    Files.setLastModifiedTime(
        in.resolve("_started_13"), FileTime.from(Instant.now().minus(Duration.ofDays(3))));
    Map<String, String> before = contents(in);

    CompactionResult result = run(inPlace());

    assertThat(result.skipped()).hasSize(4).allMatch(skip -> Files.exists(Path.of(skip.file())));
    assertThat(live()).singleElement().asString().doesNotContain("-tid-");
    assertThat(rowsOf(live().get(0))).containsExactly("1", "2");
    undo();
    assertThat(contents(in)).isEqualTo(before);
  }

  @Test
  void anOutputTakesNoNameThatAJobHasRemoved() throws IOException {
    id("000000_0", 1);
    id("000000_0_copy_1", 2);
    commit(11, List.of(), List.of("000000_0_copy_2"));

    compactInPlace(AT_ONCE.withBucketed(true));

    assertThat(live()).containsExactly("000000_0_copy_3");
  }

  @Test
  void nothingIsSwappedWhileAJobInAnyFolderMayCommit() throws IOException {
    commit(11, List.of(part(11, 1), part(11, 2)), List.of());
    run(inPlace());
    text("day=2/_started_12", "");
    Map<String, String> before = contents(in);

    assertThatIOException().isThrownBy(() -> run(inPlace())).withMessageContaining("_started_12");
    assertThatIOException().isThrownBy(this::undo).withMessageContaining("_started_12");
    assertThat(contents(in)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"_started_12, true", "_started_12, false", "day=2/_started_12, false"})
  void anOverwriteDuringTheRunFailsIt(String marker, boolean commits) throws IOException {
    List<String> old = List.of(part(11, 1), part(11, 2));
    AtomicBoolean written = new AtomicBoolean();
    FaultyStore store =
        new FaultyStore(
            (call, real) -> {
              real.run();
              if (call.equals("finish") && !written.getAndSet(true)) {
                text(marker, "");
                if (commits) {
                  commit(12, List.of(part(12, 3)), old);
                }
              }
            });

    assertThatIOException()
        .isThrownBy(() -> run(FolderCompaction.inPlace(store.at(in), AT_ONCE)))
        .withMessageContaining(commits ? "changed or vanished" : "_started_12");

    assertThat(live()).isEqualTo(commits ? List.of(name(12, 3)) : old);
    assertThat(hidden()).isEmpty();
  }

  @Test
  void undoDoesNotBringBackOverwrittenRows() throws IOException {
    commit(11, List.of(part(11, 1), part(11, 2)), List.of());
    run(inPlace());
    List<String> outputs = live();
    commit(12, List.of(part(12, 3)), outputs);

    assertThatIOException().isThrownBy(this::undo).withMessageContaining("changed or removed");
    assertThat(live()).containsExactly(name(12, 3));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void norDoesRecoveryFromAKill(int renames) throws IOException {
    commit(11, List.of(part(11, 1), part(11, 2)), List.of());
    killAtRename(renames);
    List<String> shown = live();
    commit(12, List.of(part(12, 3)), shown);

    run(inPlace());

    assertThat(live()).containsExactly(name(12, 3));
  }

  private void liveOneAndTwoAmongDeadFiles() throws IOException {
    id("older.parquet", 6);
    commit(11, List.of(part(11, 7)), List.of());
    commit(12, List.of(part(12, 1), part(12, 2)), List.of("older.parquet", name(11, 7)));
    part(12, 8);
    part(13, 9);
    text("_started_13", "");
  }

  private List<String> live() throws IOException {
    return FolderListing.ofAnyFolder(List.of(Location.of(in))).files().stream()
        .map(file -> file.fileName())
        .toList();
  }

  private static String name(int job, int id) {
    return "part-0000" + id + "-tid-" + job + "-b57dcd81-2220-4e41-7-1-c000.snappy.parquet";
  }

  private String part(int job, int id) throws IOException {
    id(name(job, id), id);
    return name(job, id);
  }

  private void commit(int job, List<String> added, List<String> removed) throws IOException {
    text("_started_" + job, "");
    text("_committed_" + job, json(added, removed));
  }

  private static String json(List<String> added, List<String> removed) {
    return "{\"added\":" + json(added) + ",\"removed\":" + json(removed) + "}";
  }

  private static String json(List<String> names) {
    return names.stream().map(name -> '"' + name + '"').collect(joining(",", "[", "]"));
  }
}
