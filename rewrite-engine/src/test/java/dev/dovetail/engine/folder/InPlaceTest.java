package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.VerificationException;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.write.WriterVersion;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class InPlaceTest extends InPlaceFixture {
  @Test
  void mergesEachFolderAndASecondRunDoesNothing() throws IOException {
    id("day=1/a.parquet", 1);
    id("day=1/b.parquet", 2);
    id("day=2/alone.parquet", 3);
    text("day=1/_SUCCESS", "");

    CompactionResult result = run(inPlace());
    Map<String, String> after = contents(in);

    assertThat(result.before().files()).isEqualTo(2);
    assertThat(visible()).hasSize(2).endsWith("day=2/alone.parquet");
    assertThat(rowsOf(visible().get(0))).containsExactly("1", "2");
    assertThat(ids(in)).containsExactly("1", "2", "3");
    assertThat(run(inPlace()).before().files()).isZero();
    assertThat(contents(in)).isEqualTo(after).containsKey("day=1/_SUCCESS");
  }

  static Stream<UnaryOperator<FolderCompaction.Builder>> changes() {
    return Stream.of(
        job -> job.write(WriteOptions.builder().compression(Compression.parse("zstd:5")).build()),
        job -> job.write(WriteOptions.builder().writerVersion(WriterVersion.V2).build()),
        job -> job.write(WriteOptions.builder().smallestEncoding(Set.of()).build()),
        job -> job.write(WriteOptions.builder().targetFileSize(30_000).build()),
        job -> job.engine(EngineOptions.defaults().withTiers("row")),
        job -> job.bloomFilters(List.of("h")));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void aLoneFileIsRewrittenOnceIfAnOptionChangesIt(UnaryOperator<FolderCompaction.Builder> option)
      throws IOException {
    query("a.parquet", "SELECT i AS id, hash(i) AS h FROM range(20000) t(i)");

    assertThat(run(inPlace()).before().files()).isZero();
    assertThat(run(option.apply(inPlace())).before().files()).isOne();
    assertThat(run(option.apply(inPlace())).before().files()).isZero();
    assertThat(ids(in)).isEqualTo(sql("SELECT * FROM range(20000)"));
  }

  @Test
  void leavesAFileOfTheRightSizeButNotOneOfSmallRowGroups() throws IOException {
    Path large = query("a.parquet", "SELECT i AS id, hash(i) AS h FROM range(20000) t(i)");
    query("b.parquet", "SELECT 20000::BIGINT AS id, hash(1) AS h");
    query("c.parquet", "SELECT 20001::BIGINT AS id, hash(2) AS h");
    Path shredded = Files.createDirectory(in.resolve("x")).resolve("d.parquet");
    sql("COPY (FROM " + literal(large) + ") TO " + literal(shredded) + " (ROW_GROUP_SIZE 2048)");

    CompactionResult result =
        run(inPlace().write(WriteOptions.builder().targetFileSize(Files.size(large)).build()));

    assertThat(result.before().files()).isEqualTo(3);
    assertThat(large).exists();
    assertThat(shredded).doesNotExist();
  }

  @Test
  void leavesWhatIsYoungUnfinishedEncryptedLinkedOrIcebergs() throws IOException {
    id("a.parquet", 1);
    id("b.parquet", 2);
    Files.write(
        in.resolve("cut.parquet"), Arrays.copyOf(Files.readAllBytes(in.resolve("a.parquet")), 30));
    encrypted("secret.parquet");
    write("ice1.parquet", "required int32 id;", Map.of("iceberg.schema", "{}"), of(3));
    write("ice2.parquet", "required int32 id;", Map.of("iceberg.schema", "{}"), of(4));
    Files.createSymbolicLink(in.resolve("latest.parquet"), id("target.parquet", 5));
    Files.copy(in.resolve("a.parquet"), in.resolve("a.parquet.bak"));
    text("README.md", "About these files");
    for (String name : visible()) {
      Files.setLastModifiedTime(in.resolve(name), FileTime.from(Instant.now().minusSeconds(1000)));
    }
    id("young.parquet", 6);

    CompactionResult result = compactInPlace(InPlaceOptions.defaults().withoutVerification());

    assertThat(result.before().files()).isEqualTo(2);
    assertThat(visible()).hasSize(10).contains("a.parquet.bak");
    assertThat(result.skipped())
        .extracting(skip -> Path.of(skip.file()).getFileName().toString())
        .containsExactlyInAnyOrder(
            "cut.parquet",
            "secret.parquet",
            "ice1.parquet",
            "ice2.parquet",
            "latest.parquet",
            "target.parquet",
            "README.md",
            "young.parquet");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void leavesAFileThatIsOpenForWriting() throws IOException {
    id("a.parquet", 1);
    id("b.parquet", 2);
    Path open = id("c.parquet", 3);

    try (OutputStream writer = Files.newOutputStream(open, StandardOpenOption.APPEND)) {
      writer.flush();
      assertThat(run(inPlace()).skipped())
          .containsExactly(
              new CompactionResult.Skipped(open.toString(), "it is still being written"));
    }
    assertThat(visible()).hasSize(2).contains("c.parquet");
  }

  @Test
  void filesOfDifferentOwnersOrPermissionsAreNotMergedAndKeepThem() throws IOException {
    int me = (Integer) Files.getAttribute(in, "unix:uid");
    // Only the superuser can give a file away.
    int other = me == 0 ? 4242 : me;
    for (int i = 0; i < 4; i++) {
      Path file = id(i + ".parquet", i);
      Files.setAttribute(file, "unix:uid", i % 2 == 0 ? me : other);
      Files.setPosixFilePermissions(
          file, PosixFilePermissions.fromString(i % 2 == 0 ? "rw-rw-r--" : "r--------"));
    }

    run(inPlace());

    Path first = in.resolve(visible().get(0));
    Path second = in.resolve(visible().get(1));
    assertThat(rowsOf(visible().get(1))).containsExactly("1", "3");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(first)))
        .isEqualTo("rw-rw-r--");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(second)))
        .isEqualTo("r--------");
    assertThat(Files.getAttribute(second, "unix:uid")).isEqualTo(other);
  }

  @Test
  void needsAVerifierAndSwapsNothingThatItRejects() throws IOException {
    id("a.parquet", 1);
    id("b.parquet", 2);
    Map<String, String> old = contents(in);
    FolderCompaction.Builder job =
        FolderCompaction.inPlace(in, InPlaceOptions.defaults().withMinAge(Duration.ZERO));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> run(job))
        .withMessageContaining("verifier");
    job.verifier(
        (inputs, outputs, changes) -> {
          assertThat(ids(in)).containsExactly("1", "2");
          throw new VerificationException("rows differ");
        });
    assertThatThrownBy(() -> run(job)).isInstanceOf(VerificationException.class);
    assertThat(contents(in)).isEqualTo(old);
  }

  @Test
  void anEstimateWritesNothingAndProgressAddsUp() throws IOException {
    id("a.parquet", 1);
    id("b.parquet", 2);
    id("x/c.parquet", 3);
    Map<String, String> old = contents(in);
    FolderCompaction.Plan plan = inPlace().build().plan();

    CompactionResult estimate = plan.estimate();
    assertThat(contents(in)).isEqualTo(old);
    AtomicLong progress = new AtomicLong();

    assertThat(plan.execute(progress::addAndGet).before()).isEqualTo(estimate.before());
    assertThat(progress.get()).isEqualTo(plan.inputBytes());
  }

  @Test
  void hivesNamesNeedAChoiceAndBucketsKeepTheirNumbers() throws IOException {
    id("000000_0", 1);
    id("000000_0_copy_1", 2);
    id("000001_0", 3);
    id("000001_0_copy_7", 4);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> run(inPlace()))
        .withMessageContainingAll("--bucketed", "--not-bucketed");
    compactInPlace(AT_ONCE.withBucketed(true));
    assertThat(visible()).containsExactly("000000_0_copy_2", "000001_0_copy_8");
    assertThat(rowsOf("000001_0_copy_8")).containsExactly("3", "4");

    compactInPlace(AT_ONCE.withBucketed(false));
    assertThat(visible()).hasSize(1);
    assertThat(run(inPlace()).before().files()).isZero();
  }

  @Test
  void sparksBucketsAndSharedExtensionsStayInTheNames() throws IOException {
    id("part-0-5a1e_00003.c000.snappy.parquet", 1);
    id("part-1-5a1e_00003.c000.snappy.parquet", 2);
    id("part-1-5a1e_00004.c000.snappy.parquet", 3);
    id("x/a.parq", 4);
    id("x/b.parq", 5);

    run(inPlace());

    assertThat(visible()).hasSize(3);
    assertThat(visible().get(0)).endsWith("_00003.c000.parquet");
    assertThat(visible().get(2)).endsWith(".parq");
  }

  @Test
  void dropsAndMergesOnlyInTheFilesThatNeedIt() throws IOException {
    write("x/a.parquet", "required int32 id; required int32 pin;", of(1, 99));
    Path clean = id("y/a.parquet", 2);
    write("z/a.parquet", "required int64 id;", of(3L));
    id("z/b.parquet", 4);

    assertThat(run(inPlace().dropColumns(List.of("pin"))).warnings())
        .singleElement()
        .asString()
        .contains("--keep-originals 0");
    assertThat(run(inPlace().dropColumns(List.of("pin"))).before().files()).isZero();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> run(inPlace().dropColumns(List.of("typo"))));
    assertThat(run(inPlace().mergeSchemas(true)).before().files()).isEqualTo(2);
    assertThat(run(inPlace().mergeSchemas(true)).before().files()).isZero();

    assertThat(clean).exists();
    assertThat(rowsOf(visible().get(0))).containsExactly("1");
    assertThat(rowsOf(visible().get(2))).containsExactly("3", "4");
  }

  @Test
  void refusesAFolderWhoseSummaryNamesItsFiles() throws IOException {
    id("day=1/a.parquet", 1);
    text("_metadata", "summary");

    for (Path folder : List.of(in, in.resolve("day=1"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> run(FolderCompaction.inPlace(folder, AT_ONCE)))
          .withMessageContaining("_metadata");
    }
  }

  @Test
  void runsOnTheSameFolderOrAboveOrBelowExcludeEachOther() throws IOException {
    id("t/day=1/a.parquet", 1);
    id("t/day=1/b.parquet", 2);
    id("u/a.parquet", 3);
    id("u/b.parquet", 4);
    Path link = Files.createSymbolicLink(temp.resolve("link"), in.resolve("t"));

    run(
        FolderCompaction.inPlace(in.resolve("t"), AT_ONCE)
            .verifier(
                (inputs, outputs, changes) -> {
                  for (Path rival : List.of(in, link, in.resolve("t/day=1"))) {
                    assertThatIOException()
                        .isThrownBy(() -> run(FolderCompaction.inPlace(rival, AT_ONCE)))
                        .withMessageContaining("another run");
                  }
                  run(FolderCompaction.inPlace(in.resolve("u"), AT_ONCE));
                }));

    assertThat(visible()).hasSize(2);
    assertThat(ids(in)).containsExactly("1", "2", "3", "4");
  }
}
