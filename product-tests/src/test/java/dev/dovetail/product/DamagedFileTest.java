package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import dev.dovetail.contract.internal.SameSchema;
import dev.dovetail.contract.internal.Seeding;
import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.RandomRows;
import dev.dovetail.contract.internal.data.RandomSchema;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.contract.internal.io.ParquetJavaWriter;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.product.support.Mutation;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A damaged file gives an error that names it, or the rows that it holds: never a hang, another
 * kind of exception, or an allocation sized by its word. The files have no checksums, so that the
 * damage reaches the decoders.
 */
class DamagedFileTest {
  private static final long MOST_BYTES_ALLOCATED = 96 << 20;
  private static final Duration HANG = Duration.ofSeconds(60);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void damageGivesANamedErrorOrTheRowsThatTheFileHolds(Mutation mutation) throws IOException {
    List<String> failures = new ArrayList<>();
    int refused = 0;
    try (RewriteEngine copying = RewriteEngine.start(Route.MERGE.engine());
        RewriteEngine decoding = RewriteEngine.start(Route.DECODE.engine())) {
      for (int i = 0; i < Seeding.tries(250); i++) {
        long seed = (Seeding.seed() << 32) + mutation.name().hashCode() + i;
        Dice dice = new Dice(seed);
        Route route = dice.oneIn(3) ? Route.DECODE : dice.oneOf(Route.values());
        Trial trial = new Trial(Files.createDirectory(folder.resolve("trial" + i)), route, dice);
        mutation.apply(trial.damaged, dice);
        try {
          refused += trial.isRefusedBy(route == Route.DECODE ? decoding : copying) ? 1 : 0;
        } catch (AssertionError | IOException | RuntimeException e) {
          failures.add("\ntrial " + i + " on " + route + ": " + e + " at " + origin(e));
        }
      }
    }
    assertThat(failures).isEmpty();
    // Indexes can be done without, so damage to them alone need not stop a job.
    assertThat(refused > 0 || mutation == Mutation.INDEX_FIELD)
        .as("some damage was noticed")
        .isTrue();
  }

  private static List<StackTraceElement> origin(Throwable failure) {
    return failure.getCause() != null
        ? origin(failure.getCause())
        : Arrays.stream(failure.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("dev.dovetail"))
            .limit(3)
            .toList();
  }

  /** A sound file and then its damaged copy, so that dictionaries and pages have to be merged. */
  private static final class Trial {
    private final Path folder;
    private final Route route;
    private final Path sound;
    private final Path damaged;

    Trial(Path folder, Route route, Dice dice) throws IOException {
      this.folder = folder;
      this.route = route;
      MessageType schema = RandomSchema.next(dice);
      Table rows = new RandomRows(dice, schema).next(20 + dice.below(120));
      CompressionCodecName codec =
          dice.oneIn(2)
              ? CompressionCodecName.UNCOMPRESSED
              : dice.from(List.copyOf(EnumSet.complementOf(EnumSet.of(CompressionCodecName.LZO))));
      InputFormat format =
          InputFormat.random(
              dice,
              codec,
              EnumSet.complementOf(EnumSet.of(InputFormat.Extra.CHECKSUMS)),
              schema.getColumns().size());
      sound = ParquetJavaWriter.write(folder.resolve("sound"), rows, format);
      damaged = Files.copy(sound, folder.resolve("damaged"));
    }

    boolean isRefusedBy(RewriteEngine engine) throws IOException {
      FileGroup group =
          SameSchema.group(
              SameSchema.sources(List.of(sound, damaged)),
              route.write().build(),
              ColumnOptions.DEFAULT,
              folder);
      Map<Long, Long> before = allocatedByThread();
      AtomicReference<GroupResult> result = new AtomicReference<>();
      Throwable failure =
          assertTimeoutPreemptively(
              HANG,
              () -> {
                Throwable thrown =
                    catchThrowable(() -> result.set(engine.rewrite(group, ProgressListener.NONE)));
                assertThat(
                        allocatedByThread().entrySet().stream()
                            .mapToLong(
                                thread ->
                                    thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                            .sum())
                    .as("bytes allocated")
                    .isLessThan(MOST_BYTES_ALLOCATED);
                return thrown;
              });
      if (failure == null) {
        if (result.get().skipped().isEmpty()) {
          checkRows(SameSchema.outputs(result.get()));
        }
        return false;
      }
      if (!(failure instanceof InvalidParquetException
          || failure instanceof UnsupportedParquetException)) {
        throw new AssertionError("not a named error: " + failure, failure);
      }
      assertThat(failure).hasMessageContaining(damaged.toString());
      assertThat(Output.dataFiles(folder)).isEmpty();
      return true;
    }

    /** The result is the rows from before the damage, or those that parquet-java reads after it. */
    private void checkRows(List<Path> outputs) throws IOException {
      Optional<List<Cell>> written = cells(outputs);
      if (written.equals(cells(List.of(sound, sound)))) {
        return;
      }
      Optional<List<Cell>> held = cells(List.of(sound, damaged));
      if (held.isPresent()) {
        assertThat(written.equals(held)).as("the output has the rows of the damaged file").isTrue();
      } else if (route == Route.DECODE && hasDistinctPaths(outputs.get(outputs.size() - 1))) {
        // The other routes copy pages that they need not open, damage and all.
        for (Path output : outputs) {
          // A damaged annotation is carried over, and makes parquet-java refuse a whole file.
          FileLayout.editFooter(
              output,
              footer ->
                  footer.schema.forEach(
                      field -> field.setLogicalType(null).setConverted_type(null)));
          assertThat(ParquetJavaReader.read(List.of(output)).rowCount()).isPositive();
        }
      }
    }

    /**
     * Each column's cells over all files, one column after the other; empty if parquet-java fails.
     */
    private static Optional<List<Cell>> cells(List<Path> files) {
      try {
        List<Table> tables = new ArrayList<>();
        for (Path file : files) {
          tables.add(ParquetJavaReader.read(List.of(file)));
        }
        int width = tables.stream().mapToInt(table -> table.columns().size()).max().orElse(0);
        return Optional.of(
            IntStream.range(0, width)
                .boxed()
                .flatMap(
                    column ->
                        tables.stream()
                            .filter(table -> column < table.columns().size())
                            .flatMap(table -> table.columns().get(column).stream()))
                .toList());
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        return Optional.empty();
      }
    }

    /** parquet-java mixes up columns that the damage has given the same name. */
    private static boolean hasDistinctPaths(Path file) throws IOException {
      var chunks = FileLayout.of(file).footer().row_groups.get(0).columns;
      return chunks.stream().map(chunk -> chunk.meta_data.path_in_schema).distinct().count()
          == chunks.size();
    }

    private static Map<Long, Long> allocatedByThread() {
      return Arrays.stream(THREADS.getAllThreadIds())
          .boxed()
          .collect(Collectors.toMap(id -> id, id -> THREADS.getThreadAllocatedBytes(id)))
          .entrySet()
          .stream()
          .filter(thread -> thread.getValue() >= 0)
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
  }
}
