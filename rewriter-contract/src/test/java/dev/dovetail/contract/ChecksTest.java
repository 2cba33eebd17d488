package dev.dovetail.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.Scenario;
import dev.dovetail.contract.internal.Seeding;
import dev.dovetail.contract.internal.check.DuckDbCheck;
import dev.dovetail.contract.internal.check.PushdownCheck;
import dev.dovetail.contract.internal.check.StructureCheck;
import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.DuckDb;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.contract.internal.io.ParquetJavaWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The checks themselves: they accept what parquet-java writes, and notice planted faults. */
class ChecksTest {
  private static final Table IDS =
      Table.flat(
          "optional int64 id;", 3000, (row, column) -> row % 10 == 9 ? null : (Object) (long) row);

  @TempDir Path folder;

  @Test
  void generatedFilesReadBackInBothReaders() throws Exception {
    try (DuckDb duckDb = new DuckDb()) {
      for (int i = 0; i < Seeding.tries(12); i++) {
        Scenario job = Scenario.random(Seeding.seed() * 1000 + i, "row", List.of());
        Path inputs = Files.createDirectory(folder.resolve("job" + i));
        List<Path> files = job.writeInputs(inputs);
        assertThat(ParquetJavaReader.read(files).differenceFrom(job.storedRows()))
            .as("%s", job)
            .isEmpty();
        for (Path file : files) {
          DuckDbCheck.revealIntervals(file);
        }
        // DuckDB refuses the deprecated LZ4 framing.
        if (job.inputs().stream()
            .noneMatch(input -> input.format().codec() == CompressionCodecName.LZ4)) {
          assertThat(
                  DuckDbCheck.faults(
                      duckDb,
                      files,
                      files,
                      job.storedRows(),
                      inputs.resolve("reference"),
                      new Dice(i)))
              .as("%s", job)
              .isEmpty();
        }
      }
    }
  }

  @Test
  void aSoundFileHasNoFaults() throws IOException {
    Path file =
        ParquetJavaWriter.write(
            folder.resolve("f"), IDS, InputFormat.USUAL.withExtras(InputFormat.Extra.values()));
    assertThat(StructureCheck.faults(file)).isEmpty();
    assertThat(PushdownCheck.faults(file, new Dice(1))).isEmpty();
  }

  static Stream<Arguments> plantedFaults() {
    return Stream.of(
        fault("null_count", chunks -> chunks.get(0).meta_data.statistics.null_count++),
        fault(
            "leaves out",
            chunks -> chunks.get(0).meta_data.statistics.setMax_value(BytesUtils.longToBytes(5))),
        fault("encoding_stats", chunks -> chunks.get(0).meta_data.encoding_stats.get(0).count++),
        fault(
            "total_uncompressed_size", chunks -> chunks.get(0).meta_data.total_uncompressed_size++),
        fault(
            "column index",
            chunks ->
                chunks
                    .get(0)
                    .setColumn_index_offset(chunks.get(1).column_index_offset)
                    .setColumn_index_length(chunks.get(1).column_index_length)),
        fault(
            "page_locations",
            chunks ->
                chunks
                    .get(0)
                    .setOffset_index_offset(chunks.get(1).offset_index_offset)
                    .setOffset_index_length(chunks.get(1).offset_index_length)),
        fault(
            "bloom filter leaves out",
            chunks ->
                chunks
                    .get(0)
                    .meta_data
                    .setBloom_filter_offset(chunks.get(1).meta_data.bloom_filter_offset)));
  }

  private static Arguments fault(String report, Consumer<List<ColumnChunk>> plant) {
    return Arguments.of(report, plant);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("plantedFaults")
  void theStructureCheckNoticesAFalseClaim(String report, Consumer<List<ColumnChunk>> plant)
      throws IOException {
    assertThat(StructureCheck.faults(damaged(plant))).anyMatch(fault -> fault.contains(report));
  }

  @Test
  void bothReadersShowRowsLostToFalseBounds() throws Exception {
    byte[] zero = BytesUtils.longToBytes(0);
    Path file =
        damaged(
            chunks ->
                chunks.forEach(
                    chunk ->
                        chunk
                            .meta_data
                            .statistics
                            .setMin_value(zero)
                            .setMax_value(zero)
                            .setMin(zero)
                            .setMax(zero)));
    assertThat(PushdownCheck.faults(file, new Dice(1)))
        .anyMatch(fault -> fault.contains("rows lost"));
    try (DuckDb duckDb = new DuckDb()) {
      assertThat(
              DuckDbCheck.faults(
                  duckDb, List.of(), List.of(file), IDS, folder.resolve("reference"), new Dice(1)))
          .anyMatch(fault -> fault.contains("row count"));
    }
  }

  private Path damaged(Consumer<List<ColumnChunk>> plant) throws IOException {
    Path file =
        ParquetJavaWriter.write(
            folder.resolve("f"),
            IDS,
            InputFormat.USUAL.withRows(500, 1500).withExtras(InputFormat.Extra.values()));
    FileLayout.editFooter(
        file,
        footer ->
            plant.accept(footer.row_groups.stream().map(group -> group.columns.get(0)).toList()));
    return file;
  }
}
