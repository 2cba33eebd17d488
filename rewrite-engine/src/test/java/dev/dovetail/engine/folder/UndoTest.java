package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The originals, and what becomes of them when others change the folder. */
class UndoTest extends InPlaceFixture {
  @BeforeEach
  void writeInputs() throws IOException {
    id("a.parquet", 1);
    id("b.parquet", 2);
  }

  private Path journal() throws IOException {
    return in.resolve(
        hidden().stream().filter(name -> name.contains("journal")).findFirst().orElseThrow());
  }

  @Test
  void eachUndoGoesOneRunBackAndKeepsNewerFiles() throws IOException {
    run(inPlace());
    id("c.parquet", 3);
    run(inPlace());
    id("d.parquet", 4);

    assertThat(InPlaceUndo.of(in).estimate()).isEqualTo(undo());
    assertThat(visible()).hasSize(3);
    assertThat(undo().restoredFiles()).isEqualTo(2);
    assertThat(undo().restoredFiles()).isZero();
    assertThat(contents(in)).containsOnlyKeys("a.parquet", "b.parquet", "c.parquet", "d.parquet");
  }

  @Test
  void restoresAnyNameAndSurvivesACopyOfTheFolder() throws IOException {
    List<Path> odd = new ArrayList<>();
    for (String name : List.of("K%C3%B6ln%20=%25%3A%0A%5C", "K%F6ln", "n".repeat(247))) {
      odd.add(
          Files.copy(in.resolve("a.parquet"), Path.of(URI.create(in.toUri() + name + ".parquet"))));
    }
    assertThat(run(inPlace()).before().files()).isEqualTo(5);
    try (Stream<Path> all = Files.walk(in)) {
      for (Path path : all.toList()) {
        Files.setLastModifiedTime(path, FileTime.fromMillis(0));
      }
    }

    undo();

    assertThat(odd)
        .allSatisfy(file -> assertThat(file).hasSameBinaryContentAs(in.resolve("a.parquet")));
    assertThat(hidden()).isEmpty();
  }

  @Test
  void neverOverwritesANewFileOfAnOriginalsName() throws IOException {
    run(inPlace());
    id("a.parquet", 3);

    assertThat(undo().warnings()).singleElement().asString().contains("2-a.parquet");
    assertThat(ids(in)).containsExactly("1", "2", "3");
  }

  @Test
  void doesNotBringBackRowsThatWereOverwrittenSince() throws IOException {
    run(inPlace());
    Path output = in.resolve(visible().get(0));
    Files.move(id("new.parquet", 3), output, StandardCopyOption.REPLACE_EXISTING);
    Map<String, String> before = contents(in);

    assertThatIOException().isThrownBy(this::undo).withMessageContaining(output.toString());
    assertThat(contents(in)).isEqualTo(before);
  }

  @Test
  void originalsGoWhenTheirOwnTimeIsUpOrAShorterOneIsGiven() throws IOException {
    compactInPlace(AT_ONCE.withKeepOriginals(Duration.ofDays(30)));
    String tenDaysAgo = "swapped=" + Instant.now().minus(Duration.ofDays(10));
    Files.writeString(
        journal(), Files.readString(journal()).replaceFirst("swapped=.*", tenDaysAgo));

    run(inPlace());
    assertThat(hidden()).hasSize(4);
    compactInPlace(AT_ONCE.withKeepOriginals(Duration.ofDays(9)));
    assertThat(hidden()).isEmpty();
    assertThat(ids(in)).containsExactly("1", "2");
  }

  @Test
  void anOriginalThatGrewOrLostItsJournalIsNotDeleted() throws IOException {
    run(inPlace());
    Path original = journal().resolveSibling("a.parquet.original");
    Files.writeString(original, "more", StandardOpenOption.APPEND);

    assertThat(compactInPlace(AT_ONCE.withKeepOriginals(Duration.ZERO)).warnings()).hasSize(1);
    Files.delete(journal());
    assertThat(compactInPlace(AT_ONCE.withKeepOriginals(Duration.ZERO)).warnings()).hasSize(1);
    assertThat(original).exists();
  }

  @ParameterizedTest
  @CsvSource({"version=1, version=2, version 2", "original.1=, original.1=../, damaged"})
  void aJournalThatCannotBeReadStopsTheRun(String from, String to, String message)
      throws IOException {
    killAtRename(2);
    Files.writeString(journal(), Files.readString(journal()).replace(from, to));
    List<String> before = visible();

    assertThatIOException().isThrownBy(() -> run(inPlace())).withMessageContaining(message);
    assertThat(visible()).isEqualTo(before);
  }

  @Test
  void aHalfSwappedFolderIsNotCopied() {
    killAtRename(2);

    assertThatIOException().isThrownBy(this::compact).withMessageContaining("--in-place");
  }

  /** After two renames the output stands beside both originals, and after three beside one. */
  @ParameterizedTest
  @CsvSource({
    "2, [ab].parquet, 12",
    "2, a.parquet, 12",
    "2, a-.*, 12",
    "3, a-.*, 12",
    "3, b.parquet, 12",
    "2, .*, ''",
    "3, .*, ''"
  })
  void recoveryRespectsWhatWasDeletedAfterAKill(int rename, String deleted, String rows)
      throws IOException {
    killAtRename(rename);
    for (String name : visible()) {
      if (name.matches(deleted)) {
        Files.delete(in.resolve(name));
      }
    }
    id("z.parquet", 9);

    run(inPlace());

    assertThat(String.join("", ids(in))).isEqualTo(rows + "9");
  }

  @Test
  void recoveryLeavesAFolderThatItCannotMakeSenseOf() throws IOException {
    killAtRename(3);
    Files.delete(in.resolve(visible().get(0)));
    Files.move(
        write("new", "required int32 id;", of(8), of(9)),
        in.resolve("b.parquet"),
        StandardCopyOption.REPLACE_EXISTING);

    assertThatThrownBy(() -> run(inPlace())).isInstanceOf(UnfinishedSwapException.class);
    assertThat(ids(in)).containsExactly("8", "9");
    assertThat(hidden()).anyMatch(name -> name.endsWith("a.parquet.original"));
  }

  /** A writer empties both partitions, during the swap of the first or just after it. */
  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5})
  void aFailedRunDoesNotBringBackRowsThatAWriterDeletedMeanwhile(int rename) throws IOException {
    id("day=2/a.parquet", 3);
    id("day=2/b.parquet", 4);
    AtomicInteger renames = new AtomicInteger();
    FaultyStore store =
        new FaultyStore(
            (call, real) -> {
              if (call.equals("rename") && renames.getAndIncrement() == rename) {
                for (String name : visible()) {
                  Files.delete(in.resolve(name));
                }
              }
              real.run();
            });

    assertThatThrownBy(() -> run(FolderCompaction.inPlace(store.at(in), AT_ONCE)))
        .isInstanceOf(UnfinishedSwapException.class)
        .hasMessageContaining("as the writer left them");
    id("z.parquet", 9);
    run(inPlace());

    assertThat(ids(in)).containsExactly("9");
  }
}
