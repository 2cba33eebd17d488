package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagedJarIT {
  private static final Path JAR = Path.of(System.getProperty("dovetail.jar"));
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  @TempDir Path folder;
  private Path in;
  private Path out;

  @BeforeEach
  void writeInput() throws IOException {
    in = DuckDb.smallFiles(folder.resolve("in"));
    out = folder.resolve("out");
  }

  private static Process java(Object... args) throws IOException {
    List<String> command = new ArrayList<>(Outcome.words(JAVA));
    command.addAll(Outcome.words(args));
    ProcessBuilder builder = new ProcessBuilder(command);
    // The JVM announces these on stderr.
    builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return builder.start();
  }

  @Test
  void compactsAndVerifiesWithNoWarning() throws IOException {
    Outcome run =
        Outcome.of(
                java(
                    "-jar", JAR, "compact", in, "-o", out, "--codec", "zstd", "--verify", "--json"))
            .succeeds();
    assertThat(run.json().get("added_data_files_count").intValue()).isEqualTo(1);
    assertThat(DuckDb.query("select sum(id) from FILES", out)).containsExactly("4498500");
  }

  @Test
  void theDemoRunsWithNoWarningAndLeavesNothing(@TempDir Path temporary) throws IOException {
    Outcome run =
        Outcome.of(
                java(
                    "-Djava.io.tmpdir=" + temporary,
                    "-jar",
                    JAR,
                    "demo",
                    "--rows",
                    "6K",
                    "--files",
                    6))
            .succeeds();
    assertThat(run.out()).contains("Compacted 6 files into 1", "Both times: 6,000 rows");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void orcAndAvroFilesAreConvertedWithNoWarningAndNoTrace(@TempDir Path spill) throws IOException {
    Schema schema = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
    Table table = PathTables.builder(out.toString(), schema).create();
    for (FileFormat format : List.of(FileFormat.ORC, FileFormat.AVRO)) {
      DataWriter<Record> writer =
          new GenericFileWriterFactory.Builder(table)
              .dataFileFormat(format)
              .build()
              .newDataWriter(
                  OutputFileFactory.builderFor(table, 0, 0).format(format).build().newOutputFile(),
                  table.spec(),
                  null);
      try (writer) {
        writer.write(GenericRecord.create(schema).copy("id", 21L));
      }
      table.newAppend().appendFile(writer.toDataFile()).commit();
    }

    Outcome.of(
            java(
                "-jar",
                JAR,
                "compact",
                "--table",
                out,
                "--option",
                "min-input-files=2",
                "--spill-dir",
                spill,
                "--verify"))
        .succeeds();

    assertThat(DuckDb.query("select sum(id) from FILES", out)).containsExactly("42");
    assertThat(spill).isEmptyDirectory();
  }

  @Test
  void plainFilesLoadNoHadoopOrIcebergClass(@TempDir Path logs) throws IOException {
    Path log = logs.resolve("classes.log");
    Outcome.of(
            java("-Xlog:class+load:file=" + log, "-jar", JAR, "compact", in, "-o", out, "--json"))
        .succeeds();
    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains("FolderCompaction"))
        .noneMatch(
            line -> line.matches(".* org\\.apache\\.(hadoop|iceberg|parquet\\.hadoop)\\..*"));
  }

  @Test
  void aCutOffInputIsNamedAndLeavesNoOutput() throws IOException {
    Path cut = in.resolve("part-1.parquet");
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 5000));
    Outcome.of(java("-jar", JAR, "compact", in, "-o", out))
        .fails(ExitStatus.FAILED, "part-1.parquet");
    assertThat(folder.toFile().list()).containsExactly("in");
  }

  @Test
  void aSignalStopsTheJobAndLeavesNoOutput() throws IOException, InterruptedException {
    DuckDb.write(in.resolve("slow/0.parquet"), "select md5(range::text) v from range(400000)", "");
    Process process = java("-jar", JAR, "compact", in, "-o", out, "--codec", "brotli:11");
    while (process.isAlive() && folder.toFile().list().length == 1) {
      Thread.sleep(10);
    }
    process.toHandle().destroy();
    Outcome.of(process).fails(143, "interrupted");
    assertThat(folder.toFile().list()).containsExactly("in");
  }

  @Test
  void theToolProviderServesManyCalls() throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    try (URLClassLoader jarAlone =
        new URLClassLoader(new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
      thread.setContextClassLoader(jarAlone);
      ToolProvider tool =
          ServiceLoader.load(ToolProvider.class, jarAlone).stream()
              .map(ServiceLoader.Provider::get)
              .filter(each -> each.name().equals("dovetail"))
              .findFirst()
              .orElseThrow();
      for (String tier : List.of("rowgroup", "page", "row")) {
        Outcome.of(tool, "compact", "--bogus").fails(ExitStatus.USAGE, "--bogus");
        Outcome run =
            Outcome.of(
                tool,
                "compact",
                in,
                "-o",
                folder.resolve(tier),
                "--tiers",
                tier,
                "--copy-row-groups-over",
                tier.equals("rowgroup") ? "0" : "1g",
                "--json");
        assertThat(run.succeeds().json().get("bytes_by_tier").get(tier).longValue()).isPositive();
      }
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}
