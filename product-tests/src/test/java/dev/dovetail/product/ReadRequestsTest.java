package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.SameSchema;
import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.Admission;
import dev.dovetail.engine.ColumnSource;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.OnEveryRoute;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.Test;

/** What the engine asks of a store on which each request costs. */
class ReadRequestsTest extends CompactionTest {
  private static final int COLUMNS = 40;

  /** Keeps the first and last of three columns. */
  private static final class DropsMiddleColumn implements InputPolicy {
    @Override
    public Admission admit(ParquetFile file) {
      List<Field> fields = file.footer().schema().fields();
      return new Admission.Rewrite(
          new SameSchema(
              new Schema("m", List.of(fields.get(0), fields.get(2))), ColumnOptions.DEFAULT),
          List.of(new ColumnSource.Stored(0), new ColumnSource.Stored(2)),
          Set.of());
    }

    @Override
    public boolean dropsColumns() {
      return true;
    }
  }

  @Test
  void aRowGroupsIndexesAreReadInOneRequest() throws IOException {
    Dice dice = new Dice(1);
    String fields =
        IntStream.range(0, COLUMNS)
            .mapToObj(i -> "required binary c" + i + ";")
            .collect(Collectors.joining());
    Path file =
        add(
            Table.flat(fields, 600, (row, column) -> dice.bytes(700)),
            InputFormat.USUAL
                .withValues(InputFormat.Values.PLAIN)
                .withRows(10, 300)
                .withExtras(InputFormat.Extra.values()));
    // A large footer keeps the indexes out of the read of the file's tail.
    FileLayout.editFooter(
        file,
        footer ->
            footer.addToKey_value_metadata(new KeyValue("padding").setValue(" ".repeat(2 << 20))));
    List<ByteRange> indexes =
        FileLayout.of(file).footer().row_groups.stream()
            .flatMap(group -> group.columns.stream())
            .flatMap(
                chunk ->
                    Stream.of(
                        new ByteRange(chunk.column_index_offset, chunk.column_index_length),
                        new ByteRange(chunk.offset_index_offset, chunk.offset_index_length),
                        new ByteRange(
                            chunk.meta_data.bloom_filter_offset,
                            chunk.meta_data.bloom_filter_length)))
            .toList();

    Watched together = watch(file);
    Path output = rewrite(Route.COPY.engine(), group(together, Route.COPY, "together"));
    Watched apart = watch(file);
    rewrite(Route.COPY.engine().withPrefetchIndexes(false), group(apart, Route.COPY, "apart"));

    assertThat(together.readsTouching(indexes)).isBetween(1L, 2L);
    assertThat(apart.readsTouching(indexes)).isGreaterThanOrEqualTo(2L * COLUMNS);
    assertThat(FileLayout.of(output).chunks(COLUMNS - 1))
        .hasSize(2)
        .allMatch(
            chunk ->
                chunk.isSetColumn_index_offset()
                    && chunk.isSetOffset_index_offset()
                    && chunk.meta_data.isSetBloom_filter_offset());
  }

  @Test
  void aSmallFileIsReadInOneRequest() throws IOException {
    Watched file =
        watch(
            add(
                Table.flat(
                    "required int64 a; required int64 b;", 20_000, (row, column) -> row * 7919L),
                InputFormat.USUAL.withRows(500, 5000)));
    // With no codec named, a sample of the footers would be read first, to find the main one.
    rewrite(Route.MERGE.engine(), group(file, Route.MERGE_AND_RECOMPRESS, "out"));
    assertThat(file.reads()).hasSize(1);
  }

  @OnEveryRoute
  void aDroppedColumnsBytesAreNeverRead(Route route) throws IOException {
    Dice dice = new Dice(1);
    Path path =
        add(
            Table.flat(
                "required int64 a; required binary dropped; required binary c;",
                3000,
                (row, column) -> column == 0 ? (Object) (long) row : dice.bytes(200)),
            InputFormat.USUAL.withRows(100, 1000));
    List<ByteRange> dropped =
        FileLayout.of(path).chunks(1).stream()
            .map(
                chunk ->
                    new ByteRange(FileLayout.start(chunk), chunk.meta_data.total_compressed_size))
            .toList();
    Watched file = watch(path);
    FileGroup whole = group(file, route, "out");

    Path output =
        rewrite(
            route.engine(),
            new FileGroup(
                whole.inputs(), whole.options(), new DropsMiddleColumn(), whole.outputs()));

    assertThat(file.readsTouching(dropped)).isZero();
    assertThat(ParquetJavaReader.read(List.of(output)).columns().get(1))
        .isEqualTo(ParquetJavaReader.read(inputs).columns().get(2));
  }

  private static Watched watch(Path file) throws IOException {
    return Watched.of(LocalSourceFile.of(file));
  }

  private FileGroup group(SourceFile file, Route route, String output) {
    return SameSchema.group(
        List.of(file), route.write().build(), ColumnOptions.DEFAULT, folder.resolve(output));
  }

  private static Path rewrite(EngineOptions options, FileGroup group) throws IOException {
    try (RewriteEngine engine = RewriteEngine.start(options)) {
      return SameSchema.outputs(engine.rewrite(group, ProgressListener.NONE)).get(0);
    }
  }
}
