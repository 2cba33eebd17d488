package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.format.io.Location;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiscoveryTest extends Fixture {
  @Test
  void compactsEachFolderOnItsOwnInNameOrder() throws IOException {
    id("day=2/b.parquet", 4);
    id("day=2/a.parquet", 3);
    id("day=1/city=K%C3%B6ln am Rhein/000000_0", 1);
    id("day=1/city=K%C3%B6ln am Rhein/PART-2.PARQUET", 2);
    id("top.parquet.gzip", 5);

    CompactionResult result = compact();

    assertThat(outputs())
        .containsExactly(
            "day=1/city=K%C3%B6ln am Rhein/part-00000.parquet",
            "day=2/part-00000.parquet", "part-00000.parquet");
    assertThat(rowsByFile()).containsExactly(List.of("1", "2"), List.of("3", "4"), List.of("5"));
    assertThat(result.before().files()).isEqualTo(5);
    assertThat(result.after().rows()).isEqualTo(5);
  }

  @Test
  void keepsAccentedNamesByteForByteInAnyLocale() throws IOException {
    Path folder = Files.createDirectory(Path.of(URI.create(in.toUri() + "city=S%C3%A3o%20Paulo")));
    Files.move(id("a.parquet", 1), folder.resolve("a.parquet"));

    compact();

    Path moved = Files.move(out.resolve(folder.getFileName()), out.resolve("plain"));
    assertThat(moved).isDirectory();
    assertThat(rowsByFile()).containsExactly(List.of("1"));
  }

  @Test
  void ignoresHiddenEntriesButNotPartitionsThatStartWithAnUnderscore() throws IOException {
    id("_col=1/a.parquet", 1);
    id("_temporary/0/a.parquet", 2);
    id(".staging/a.parquet", 3);
    id("_a=1.parquet", 4);
    text("_SUCCESS", "");
    text("_col=1/.a.parquet.crc", "crc");

    assertThat(compact().skipped()).isEmpty();
    assertThat(outputs()).containsExactly("_col=1/part-00000.parquet");
  }

  @Test
  void skipsAndReportsStrayFiles() throws IOException {
    id("a.parquet", 1);
    Path readme = text("README", "About these files");
    Path empty = text("b.parquet", "");
    Path notes = text("notes-2.md", "# Notes");

    assertThat(compact().skipped())
        .containsExactly(
            new CompactionResult.Skipped(readme.toString(), "not a Parquet file"),
            new CompactionResult.Skipped(empty.toString(), "an empty file"),
            new CompactionResult.Skipped(notes.toString(), "not a Parquet file"));
    assertThat(rowsByFile()).containsExactly(List.of("1"));
  }

  @Test
  void takesInputPathsInTheOrderGivenAndEachFileOnce() throws IOException {
    id("x/day=1/a.parquet", 2);
    Path file = id("y/day=1/a.parquet", 1);
    Path link = Files.createSymbolicLink(temp.resolve("link"), in.resolve("x"));

    compact(
        in.resolve("y"), in.resolve("x"), link, in.resolve("y/day=1"), file, in.resolve("x/../y"));

    assertThat(outputs()).containsExactly("day=1/part-00000.parquet");
    assertThat(rowsByFile()).containsExactly(List.of("1", "2"));
  }

  @Test
  void countsAFileOnceThatIsNamedBeforeItsFolder() throws IOException {
    id("a.parquet", 2);
    Path file = id("b.parquet", 1);

    compact(file, file, in);

    assertThat(rowsByFile()).containsExactly(List.of("1", "2"));
  }

  @Test
  void keepsThePartitionsInWhichInputPathsDiffer() throws IOException {
    id("year=1/day=1/a.parquet", 1);
    Path file = id("year=1/day=2/a.parquet", 2);
    id("year=1/_temporary/a.parquet", 3);

    compact(in.resolve("year=1/_temporary"), in.resolve("year=1/day=1"), file);

    assertThat(outputs()).containsExactly("day=1/part-00000.parquet", "day=2/part-00000.parquet");
  }

  @Test
  void keepsPartitionsAboveAPlainFolder() throws IOException {
    Path file = id("day=1/batch/a.parquet", 1);
    id("day=2/batch/a.parquet", 2);

    compact(file, in.resolve("day=2/batch"));

    assertThat(outputs()).containsExactly("day=1/part-00000.parquet", "day=2/part-00000.parquet");
  }

  @Test
  void ignoresAnUploadThatHadoopLeftBehind() throws IOException {
    Files.copy(id("a.parquet", 1), in.resolve("a.parquet._COPYING_"));

    compact();

    assertThat(rowsByFile()).containsExactly(List.of("1"));
  }

  @Test
  void followsLinksOutOfTheInputButNeverReadsAnInputTwice() throws IOException {
    Path outside = id("../store/blob", 1);
    Path own = id("day=1/c.parquet", 2);
    Files.createSymbolicLink(in.resolve("day=1/a.parquet"), outside);
    Files.createSymbolicLink(in.resolve("day=1/b.parquet"), outside);
    Files.createLink(in.resolve("day=1/d.parquet"), own);
    Files.createSymbolicLink(in.resolve("day=1/e.parquet"), own);
    Files.createSymbolicLink(in.resolve("day=1/up"), temp);
    Files.createSymbolicLink(in.resolve("latest"), own.getParent());
    Files.createSymbolicLink(in.resolve("self"), in.resolve("self"));
    id("../far/a.parquet", 3);
    Files.createSymbolicLink(in.resolve("day=2"), temp.resolve("far"));
    Files.createSymbolicLink(temp.resolve("far/back"), in);

    CompactionResult result = compact();

    assertThat(rowsByFile()).containsExactly(List.of("1", "1", "2", "2"), List.of("3"));
    assertThat(result.skipped())
        .extracting(skip -> in.relativize(Path.of(skip.file())).toString())
        .containsExactly("day=1/e.parquet", "day=1/up", "day=2/back", "latest", "self");
  }

  @ParameterizedTest
  @CsvSource({
    "metadata/v1.metadata.json, --table",
    "metadata/00003-5a1e.gz.metadata.json, --table",
    "_delta_log/00000000000000000000.json, OPTIMIZE",
    ".hoodie/hoodie.properties, Hudi",
    "schema/schema-0, Paimon",
    "_spark_metadata/0, Spark stream",
  })
  void refusesFoldersInAboveAndUnderATable(String log, String wayOut) throws IOException {
    Path file = id("t/data/day=1/a.parquet", 1);
    text("t/" + log, "{}");

    for (Path input : List.of(in, in.resolve("t"), file.getParent(), file)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> compact(input))
          .withMessageContainingAll(in.resolve("t").toString(), wayOut);
    }
    assertNothingWritten();
    assertThat(FolderListing.ofAnyFolder(List.of(Location.of(in))).files())
        .anyMatch(listed -> listed.location().equals(Location.of(file)));
  }

  @ParameterizedTest
  @CsvSource({
    "base_0000005/bucket_00000, Hive",
    "day=1/delta_0000001_0000001_0000/000000_0, Hive",
    "lake.ducklake.files/main/t/a.parquet, DuckLake",
    "t/ducklake-01970d4e-6b1c-7c3e-9f2a-0123456789ab.parquet, DuckLake",
  })
  void refusesTablesThatShowOnlyInTheirDataNames(String name, String table) throws IOException {
    Path file = id(name, 1);

    assertThatIllegalArgumentException().isThrownBy(this::compact).withMessageContaining(table);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compact(file))
        .withMessageContaining(table);
  }

  @Test
  void refusesATableBehindALink() throws IOException {
    id("../t/data/a.parquet", 1);
    text("../t/_delta_log/0.json", "{}");
    Files.createSymbolicLink(in.resolve("link"), temp.resolve("t/data"));

    assertThatIllegalArgumentException().isThrownBy(this::compact).withMessageContaining("Delta");
  }

  @Test
  void takesFoldersThatOnlyLookLikeATable() throws IOException {
    for (String folder :
        List.of("metadata", "schema", "base_rates", "base_20240131", "delta_2024_01")) {
      id(folder + "/a.parquet", 1);
    }

    assertThat(compact().after().files()).isEqualTo(5);
  }

  @Test
  void namesAMissingInput() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compact(in.resolve("nowhere")))
        .withMessageContaining("nowhere");
  }

  @Test
  void readsAnInputOnceThatAlsoLiesBehindALink() throws IOException {
    Path inner = id("../store/inner/a.parquet", 1).getParent();
    id("../store/b.parquet", 2);
    Files.createSymbolicLink(in.resolve("link"), inner.getParent());

    compact(inner, in);

    assertThat(rowsByFile()).containsExactly(List.of("2"), List.of("1"));
  }
}
