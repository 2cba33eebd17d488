package dev.dovetail.product.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.contract.internal.check.StructureCheck;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.contract.internal.io.ParquetJavaWriter;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.FolderCompaction;
import dev.dovetail.format.InvalidParquetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A folder of inputs to add to, and the compaction of that folder. */
@Timeout(120)
public abstract class CompactionTest {
  protected static final String PYARROW = "parquet-cpp-arrow version 21.0.0";

  @TempDir protected Path folder;
  protected final List<Path> inputs = new ArrayList<>();
  private int runs;

  protected Path nextInput() throws IOException {
    Path file =
        Files.createDirectories(folder.resolve("in"))
            .resolve("part-%05d.parquet".formatted(inputs.size()));
    inputs.add(file);
    return file;
  }

  protected Path add(RawFile file) throws IOException {
    return Files.write(nextInput(), file.toBytes());
  }

  protected Path add(Table rows, InputFormat format) throws IOException {
    return ParquetJavaWriter.write(nextInput(), rows, format);
  }

  protected Path add(Table rows) throws IOException {
    return add(rows, InputFormat.USUAL);
  }

  /** Adds the last input again, so that there is something to merge. */
  protected void repeatLast() throws IOException {
    Path last = inputs.get(inputs.size() - 1);
    Files.copy(last, nextInput());
  }

  /** A table of one column. */
  protected static Table column(String field, Object... values) {
    return Table.flat(field, values.length, (row, column) -> values[row]);
  }

  protected Path outputFolder() {
    return folder.resolve("out-" + runs);
  }

  protected Output compact(Route route) throws IOException {
    return compact(route, route.write());
  }

  protected Output compact(Route route, WriteOptions.Builder write) throws IOException {
    return compact(route, job -> job.write(write.build()));
  }

  /** Compacts the inputs, and requires that all metadata of the outputs is true. */
  protected Output compact(Route route, Consumer<FolderCompaction.Builder> options)
      throws IOException {
    Output output = compactUnchecked(route, options);
    for (Path file : output.files()) {
      assertThat(StructureCheck.faults(file)).isEmpty();
    }
    return output;
  }

  protected Output compactUnchecked(Route route, Consumer<FolderCompaction.Builder> options)
      throws IOException {
    runs++;
    FolderCompaction.Builder job =
        FolderCompaction.builder(inputs, outputFolder())
            .write(route.write().build())
            .engine(route.engine());
    options.accept(job);
    CompactionResult result = job.build().plan().execute();
    return new Output(result, Output.dataFiles(outputFolder()));
  }

  /** Compacts, and requires the rows that parquet-java reads from the inputs. */
  protected Output assertKeepsRows(Route route) throws IOException {
    return assertKeepsRows(route, route.write());
  }

  protected Output assertKeepsRows(Route route, WriteOptions.Builder write) throws IOException {
    Output output = compact(route, write);
    assertThat(output.rows().differenceFrom(ParquetJavaReader.read(inputs))).isEmpty();
    return output;
  }

  /** Compacts two copies of a file of one column, and requires its values twice over. */
  protected Output assertMergesTo(Route route, RawFile file, Object... values) throws IOException {
    add(file);
    repeatLast();
    Output output = compact(route);
    assertThat(output.rows().values(0))
        .isEqualTo(Stream.concat(Arrays.stream(values), Arrays.stream(values)).toList());
    return output;
  }

  /** Requires that a job fails as damaged, names the first input, and leaves no output. */
  protected void assertRefuses(Route route) throws IOException {
    assertThatThrownBy(() -> compact(route))
        .isInstanceOf(InvalidParquetException.class)
        .hasMessageContaining(inputs.get(0).getFileName().toString());
    assertThat(Output.dataFiles(outputFolder())).isEmpty();
  }
}
