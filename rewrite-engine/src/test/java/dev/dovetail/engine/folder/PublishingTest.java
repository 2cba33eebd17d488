package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.WriteOptions;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublishingTest extends Fixture {
  @ParameterizedTest
  @ValueSource(strings = {"cut.parquet", "000001_0", "data", "cut.bak"})
  void aCutOffFileFailsTheRunByNameAndLeavesNothing(String name) throws IOException {
    id("a/sound.parquet", 1);
    Path file = id("b/" + name, 2);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 40));
    out = temp.resolve("new/parents/out");

    assertThatIOException().isThrownBy(this::compact).withMessageContaining(file.toString());
    assertNothingWritten();
  }

  @Test
  void otherContentUnderADataNameFailsTheRun() throws IOException {
    text("000000_0", "1,2,3\n4,5,6\n7,8,9\n");

    assertThatIOException().isThrownBy(this::compact).withMessageContaining("000000_0");
  }

  @Test
  void refusesAnOutputThatIsNotNewOrEmptyOrLiesInAnInput() throws IOException {
    Path file = id("a.parquet", 1);
    Path link = Files.createSymbolicLink(temp.resolve("link"), in);
    Path used = text("../used/.keep", "").getParent();

    for (Path output :
        List.of(in, in.resolve("_new/out"), link.resolve("out"), used, used.resolve(".keep"))) {
      out = output;
      assertThatIllegalArgumentException()
          .isThrownBy(() -> job().build().plan())
          .withMessageContaining("the output");
    }
    out = in.resolve("out");
    compact(file);
    assertThat(rowsByFile()).containsExactly(List.of("1"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void showsNoOutputUntilItIsVerified(boolean outputExists) throws IOException {
    id("day=1/a.parquet", 1);
    id("day=1/b.parquet", 2);
    if (outputExists) {
      Files.createDirectory(out);
    }
    List<String> verified = new ArrayList<>();

    run(
        job()
            .verifier(
                (inputs, outputs, changes) -> {
                  assertThat(out.resolve("day=1")).doesNotExist();
                  assertThat(inputs).hasSize(2);
                  assertThat(changes).isEqualTo(Verifier.Changes.NONE);
                  verified.addAll(rows(outputs.get(0).name()));
                }));

    assertThat(verified).containsExactly("1", "2");
    assertThat(outputs()).containsExactly("day=1/part-00000.parquet");
    try (Stream<Path> all = Files.walk(temp)) {
      assertThat(all).noneMatch(path -> path.getFileName().toString().startsWith("."));
    }
  }

  @Test
  void aFailedVerificationLeavesAnExistingOutputEmpty() throws IOException {
    id("day=1/a.parquet", 1);
    Files.createDirectory(out);
    Verifier failing =
        (inputs, outputs, changes) -> {
          throw new IOException("rows differ");
        };

    assertThatIOException()
        .isThrownBy(() -> run(job().verifier(failing)))
        .withMessageContaining("rows differ");
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void neverOverwritesWhatAppearedInTheOutputMeanwhile() throws IOException {
    id("a.parquet", 1);
    Verifier intruding = (inputs, outputs, changes) -> text("../out/part-00000.parquet", "theirs");

    assertThatIOException().isThrownBy(() -> run(job().verifier(intruding)));
    assertThat(out.resolve(onlyOutput())).hasContent("theirs");
  }

  @Test
  void anInterruptLeavesNothing() throws IOException {
    id("day=1/a.parquet", 1);
    id("day=2/a.parquet", 2);
    Thread caller = Thread.currentThread();
    FolderCompaction.Plan plan =
        job().verifier((inputs, outputs, changes) -> caller.interrupt()).build().plan();

    try {
      assertThatThrownBy(plan::execute).isInstanceOf(InterruptedIOException.class);
    } finally {
      Thread.interrupted();
    }
    assertNothingWritten();
  }

  @Test
  void anEstimateWritesNothingAndProgressAddsUp() throws IOException {
    long bytes =
        Files.size(id("a.parquet", 1))
            + Files.size(id("b.parquet", 2))
            + Files.size(encrypted("c.parquet"));
    FolderCompaction.Plan plan = job().build().plan();

    CompactionResult estimate = plan.estimate();
    assertNothingWritten();
    AtomicLong progress = new AtomicLong();
    CompactionResult result = plan.execute(progress::addAndGet);

    assertThat(estimate.before()).isEqualTo(result.before());
    assertThat(estimate.skipped()).isEqualTo(result.skipped());
    assertThat(progress.get()).isEqualTo(plan.inputBytes()).isEqualTo(bytes);
  }

  @Test
  void filesWithoutRowsLeaveTheirSchemaAndKeys() throws IOException {
    write("a.parquet", "required int32 id;", Map.of("owner", "sales"));
    write("b.parquet", "required int32 id;", Map.of("owner", "sales"));

    compact();

    assertThat(rows(onlyOutput())).isEmpty();
    assertThat(fields(onlyOutput())).isEqualTo(schema("required int32 id;").getFields());
    assertThat(keys(onlyOutput())).containsEntry("owner", "sales");
  }

  @Test
  void anEmptyInputGivesAnEmptyOutput() throws IOException {
    assertThat(compact().after().files()).isZero();
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void anEncryptedFilePassesThroughInItsPlace() throws IOException {
    id("a.parquet", 1);
    Path secret = encrypted("b.parquet");
    write("c.parquet", "required int64 other;", of(3L));

    CompactionResult result = compact();

    assertThat(result.skipped())
        .singleElement()
        .satisfies(skip -> assertThat(skip.reason()).contains("encrypted"));
    assertThat(outputs()).containsExactly("a-00000.parquet", "b.parquet", "c-00001.parquet");
    assertThat(out.resolve("b.parquet")).hasSameBinaryContentAs(secret);
    assertThat(rows("c-00001.parquet")).containsExactly("3");
  }

  @Test
  void noNameIsTakenTwice() throws IOException {
    Path first = encrypted("x/part-00000.parquet");
    Path second = encrypted("y/part-00000.parquet");
    id("y/z.parquet", 1);
    id("y/part-00001.parquet/a.parquet", 2);

    compact(in.resolve("x"), in.resolve("y"));

    assertThat(out.resolve("part-00000.parquet")).hasSameBinaryContentAs(first);
    assertThat(out.resolve("2-part-00000.parquet")).hasSameBinaryContentAs(second);
    assertThat(rows("part-00002.parquet")).containsExactly("1");
    assertThat(rows("part-00001.parquet/part-00000.parquet")).containsExactly("2");
  }

  @Test
  void aFileThatWouldPassThroughFailsADrop() throws IOException {
    write("a.parquet", "required int32 id; required int32 pin;", of(1, 2));
    encrypted("b.parquet");

    assertThatIOException()
        .isThrownBy(() -> drop("pin"))
        .withMessageContainingAll("b.parquet", "dropped columns");
    assertNothingWritten();
  }

  @Test
  void sparkBucketsMergeOnlyWithinABucket() throws IOException {
    id("part-00000-5a1e_00001.c000.snappy.parquet", 1);
    id("part-00000-5a1e_00003.c000.snappy.parquet", 2);
    id("part-00001-77b2_00001.c001.snappy.parquet", 3);
    id("part-00002-77b2-c000.snappy.parquet", 4);

    compact();

    assertThat(outputs())
        .containsExactly(
            "part-00000_00001.c000.parquet", "part-00001_00003.c000.parquet", "part-00002.parquet");
    assertThat(rowsByFile()).containsExactly(List.of("1", "3"), List.of("2"), List.of("4"));
  }

  @Test
  void rolledFilesOfTwoSchemasSortByTheirFirstInputs() throws IOException {
    query("a.parquet", "SELECT hash(i) AS h, i FROM range(0, 20000) t(i)");
    query("b.parquet", "SELECT 'other' AS s");
    query("c.parquet", "SELECT hash(i) AS h, i FROM range(20000, 40000) t(i)");

    run(job().write(WriteOptions.builder().targetFileSize(100_000).build()));

    List<String> outputs = outputs();
    assertThat(outputs).hasSizeGreaterThan(2);
    assertThat(rows(outputs.get(outputs.size() - 1))).containsExactly("other");
    assertThat(
            outputs.subList(0, outputs.size() - 1).stream()
                .flatMap(output -> rows(output).stream())
                .toList())
        .isEqualTo(sql("SELECT hash(i), i FROM range(40000) t(i)"));
  }
}
