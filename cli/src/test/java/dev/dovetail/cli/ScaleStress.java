package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Extreme inputs, in a heap of 512 MiB and with 1,024 open files. DuckDB checks each result. */
class ScaleStress {
  /** Divides the sizes, to try the runs out. */
  private static final int SHRINK = Integer.getInteger("stress.shrink", 1);

  private static final String CHECKSUM =
      "select count(*) || ' ' || sum(hash(t)::hugeint) from read_parquet(FILES, hive_partitioning = false) t";

  @TempDir Path temp;
  private Path in;

  @BeforeEach
  void createFolder() throws IOException {
    in = Files.createDirectory(temp.resolve("in"));
  }

  private static void run(String title, Object... args) throws IOException {
    ProcessBuilder java = Child.of(List.of("-Xmx512m", "-XX:+UseParallelGC"), args);
    java.command().addAll(0, List.of("sh", "-c", "ulimit -n 1024 && exec \"$@\"", "sh"));
    long start = System.nanoTime();
    Process process = java.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    Duration processor = Duration.ZERO;
    while (process.isAlive()) {
      processor = process.info().totalCpuDuration().orElse(processor);
      LockSupport.parkNanos(50_000_000);
    }
    Outcome outcome = Outcome.of(process);
    System.out.printf(
        Locale.ROOT,
        "Scale: %s: %.1f s, %.1f s of processor time, exit %d%n",
        title,
        (System.nanoTime() - start) / 1e9,
        processor.toMillis() / 1e3,
        outcome.status());
    outcome.succeeds();
  }

  /** Runs in place, and so with verification, once for each set of options. */
  private void assertInPlace(String title, String checksum, String... optionSets)
      throws IOException {
    List<String> before = DuckDb.query(checksum, in);
    for (String options : optionSets) {
      List<Path> old = TinyFiles.under(in);
      List<Object> args = new ArrayList<>(List.of("compact", in, "--in-place", "--min-age=0"));
      args.addAll(options.isEmpty() ? List.of() : List.of(options.split(" ")));
      run((title + " in place " + options).strip(), args.toArray());
      assertThat(TinyFiles.under(in)).doesNotContainAnyElementsOf(old);
      assertThat(DuckDb.query(checksum, in)).isEqualTo(before);
      Outcome.of("compact", in, "--in-place", "--undo").succeeds();
    }
  }

  private void link(Path file, String name, int times) throws IOException {
    for (int i = 0; i < times; i++) {
      Files.createLink(in.resolve(i + "-" + name), file);
    }
  }

  /** Ten links to each file of ten million rows, which {@code stress.sales} may name. */
  @Test
  void aHundredMillionSales() throws IOException {
    Path sales = Path.of(System.getProperty("stress.sales", temp.resolve("sales").toString()));
    if (!Files.exists(sales)) {
      Outcome.of("generate", "-o", sales, "--rows", 10_000_000 / SHRINK, "--files", 200).succeeds();
    }
    for (Path file : TinyFiles.under(sales)) {
      link(Files.copy(file, temp.resolve(file.getFileName())), file.getFileName().toString(), 10);
    }
    String tenfold = CHECKSUM.replace("count(*)", "10 * count(*)").replace("sum(", "10 * sum(");

    run("100 million rows", "compact", in, "-o", temp.resolve("out"));

    assertThat(DuckDb.query(CHECKSUM, temp.resolve("out"))).isEqualTo(DuckDb.query(tenfold, sales));
  }

  @ParameterizedTest
  @CsvSource({"1, 50000", "5000, 5"})
  void manyFilesOrPartitions(int allPartitions, int allFiles) throws IOException {
    int partitions = Math.max(1, allPartitions / SHRINK);
    int files = allPartitions == 1 ? allFiles / SHRINK : allFiles;
    String title = partitions + " partitions of " + files + " files";
    Path table = temp.resolve("table");
    TinyTable.create(table, partitions, files);
    for (Path file : TinyTable.files(table)) {
      Path folder = Files.createDirectories(in.resolve(file.getParent().getFileName()));
      Files.createLink(folder.resolve(file.getFileName()), file);
    }

    run(title, "compact", in, "-o", temp.resolve("out"));
    run(title + " in place", "compact", in, "--in-place", "--min-age=0");
    run(title + " in a table", "compact", "--table", table);

    for (List<Path> result :
        List.of(
            TinyFiles.under(temp.resolve("out")), TinyFiles.under(in), TinyTable.files(table))) {
      assertThat(result).hasSize(partitions);
      TinyFiles.assertWhole(result, partitions, files);
    }
  }

  @Test
  void fiveThousandColumns() throws IOException {
    String columns =
        IntStream.range(0, 5000 / SHRINK)
            .mapToObj(
                i ->
                    (i % 2 == 0 ? "hash(range, " + i + ")" : "'v' || range % " + (2 + i % 50))
                        + " c"
                        + i)
            .collect(Collectors.joining(", "));
    link(
        DuckDb.write(temp.resolve("wide"), "select " + columns + " from range(1000)", ""),
        "wide.parquet",
        20);

    assertInPlace("5,000 columns", CHECKSUM, "", "--tiers row");
  }

  @Test
  void aValueOfAHundredMegabytes() throws IOException {
    String value =
        "(select string_agg(md5(range::varchar), '') from range("
            + (100 << 20) / 32 / SHRINK
            + "))";
    DuckDb.write(in.resolve("a.parquet"), "select 1 id, (select 'small' from range(1)) doc", "");
    DuckDb.write(in.resolve("b.parquet"), "select 2 id, " + value + " doc", "");
    DuckDb.write(in.resolve("c.parquet"), "select 3 id, (select 'small' from range(1)) doc", "");

    assertInPlace(
        "a 100 MB value",
        CHECKSUM,
        "--copy-row-groups-over 1GB",
        "--codec zstd",
        "--tiers row --copy-row-groups-over 1GB");
  }

  /** One column holds nearly all of it, so even a single chunk is larger than the heap. */
  @Test
  void aRowGroupLargerThanTheHeap() throws IOException {
    long rows = 2_400_000 / SHRINK;
    DuckDb.write(
        in.resolve("a.parquet"),
        "select range id, repeat(md5(range::varchar), 8) doc from range(" + rows + ")",
        ", compression uncompressed, row_group_size " + 2 * rows);
    DuckDb.write(
        in.resolve("b.parquet"), "select range - 1 id, range::varchar doc from range(1)", "");
    assertThat(
            DuckDb.query(
                "select count(*) from parquet_metadata(FILES) where total_compressed_size > "
                    + (512 << 20) / SHRINK,
                in))
        .containsExactly("1");

    assertInPlace(
        "a row group larger than the heap",
        CHECKSUM,
        "--target-file-size 2GB",
        "--codec zstd",
        "--writer-version v2");
  }
}
