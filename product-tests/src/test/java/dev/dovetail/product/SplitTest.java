package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.SameSchema;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.Reordering;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.io.LocalTargetFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.order.KeySample;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.SortedTables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that go to files of their own: by the caller's buckets, or by ranges of an order. */
class SplitTest extends CompactionTest {
  private static final int BUCKETS = 23;

  private final Random random = new Random(1);
  private int groups;

  private static final class Remainders implements Reordering.Buckets {
    @Override
    public List<Column> columns(Schema output) {
      return List.of(output.columns().get(0));
    }

    @Override
    public int[] assign(List<HeldColumn> columns, int rowCount) {
      HeldColumn keys = columns.get(0);
      return IntStream.range(0, rowCount)
          .map(row -> LittleEndian.getInt(keys.entries().array(), 4 * keys.entryOf(row)) % BUCKETS)
          .toArray();
    }
  }

  private void addRandomRows(int rows) throws IOException {
    add(
        Table.flat(
            "required int32 a; required int32 b;", rows, (row, column) -> random.nextInt(5000)));
  }

  private FileGroup group(List<Path> files) throws IOException {
    return SameSchema.group(
        SameSchema.sources(files),
        WriteOptions.defaults(),
        ColumnOptions.DEFAULT,
        folder.resolve("group-" + groups++));
  }

  private Reordering.BucketFiles bucketFiles() {
    Path files = folder.resolve("buckets-" + groups++);
    return (bucket, n) -> new LocalTargetFile(files.resolve(bucket + "-" + n));
  }

  private static Path path(WrittenFile file) {
    return ((LocalTargetFile) file.file()).path();
  }

  private RewriteEngine engine(long memory) {
    return RewriteEngine.start(
        EngineOptions.defaults().withMemory(memory).withSpillDirectory(folder.resolve("spill")));
  }

  @ParameterizedTest
  @ValueSource(longs = {1 << 20, 1 << 28})
  void givesEachBucketItsRowsInTheirOrder(long memory) throws IOException {
    addRandomRows(20_000);
    add(Table.flat("required int32 a; required int32 b;", 500, (row, column) -> BUCKETS * row + 3));
    addRandomRows(20_000);

    List<WrittenFile> files;
    try (RewriteEngine engine = engine(memory)) {
      Reordering split = Reordering.into(new Remainders(), bucketFiles());
      files = engine.rewrite(group(inputs).withReordering(split), ProgressListener.NONE).written();
    }

    assertThat(files)
        .map(WrittenFile::bucket)
        .isEqualTo(IntStream.range(0, BUCKETS).boxed().toList());
    Table all = ParquetJavaReader.read(inputs);
    List<@Nullable Object> keys = all.values(0);
    for (WrittenFile file : files) {
      RowSet.Builder others = RowSet.builder();
      IntStream.range(0, keys.size())
          .filter(row -> !(keys.get(row) instanceof Integer key && key % BUCKETS == file.bucket()))
          .forEach(others::add);
      assertThat(
              ParquetJavaReader.read(List.of(path(file)))
                  .differenceFrom(all.without(others.build())))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a desc", "hilbert(a, b)"})
  void rangesSortedApartGiveTheOrderOfOneSort(String text) throws IOException {
    addRandomRows(3000);
    addRandomRows(2000);
    Reordering order = Reordering.by(RowOrder.parse(text));
    SortedMap<Integer, List<Path>> ranges = new TreeMap<>();
    List<Path> apart = new ArrayList<>();
    List<Path> together;

    try (RewriteEngine engine = engine(1 << 28)) {
      List<KeySample> samples = new ArrayList<>();
      for (Path input : inputs) {
        samples.add(serialized(engine.sample(group(List.of(input)).withReordering(order))));
      }
      Reordering ranked = order.withSample(KeySample.union(samples));
      for (Path input : inputs) {
        Reordering split = ranked.withSplit(new Reordering.ByRange(5, bucketFiles()));
        for (WrittenFile file :
            engine
                .rewrite(group(List.of(input)).withReordering(split), ProgressListener.NONE)
                .written()) {
          ranges.computeIfAbsent(file.bucket(), range -> new ArrayList<>()).add(path(file));
        }
      }
      for (List<Path> range : ranges.values()) {
        assertThat(ParquetJavaReader.read(range).rowCount()).isBetween(450, 1550);
        apart.addAll(
            SameSchema.outputs(
                engine.rewrite(group(range).withReordering(ranked), ProgressListener.NONE)));
      }
      together =
          SameSchema.outputs(
              engine.rewrite(group(inputs).withReordering(order), ProgressListener.NONE));
    }

    assertThat(ranges).hasSize(5);
    assertThat(ParquetJavaReader.read(apart).differenceFrom(ParquetJavaReader.read(together)))
        .isEmpty();
  }

  @Test
  void samplesOtherRowsOfEachInput() throws IOException {
    Table sorted = Table.flat("required int32 a;", 40_000, (row, column) -> row);
    add(sorted);
    add(sorted);
    Reordering order = Reordering.by(RowOrder.parse("a"));
    Set<ByteBuffer> keys = new HashSet<>();

    try (RewriteEngine engine = engine(1 << 28)) {
      for (Path input : inputs) {
        KeySample sample = engine.sample(group(List.of(input)).withReordering(order));
        sample.rows().forEach(row -> keys.add(ByteBuffer.wrap(row[0])));
      }
    }

    // Each takes half of the rows, so together they hold about three quarters.
    assertThat(keys.size()).isBetween(25_000, 35_000);
  }

  @Test
  void sortsRemoteRowGroupsThatExceedMemory() throws IOException {
    addRandomRows(45_000);
    add(Table.flat("required int32 a; required int32 b;", 20_000, (row, column) -> row / 4));
    RowOrder order = RowOrder.parse("a");
    List<SourceFile> remote =
        SameSchema.sources(inputs).stream().<SourceFile>map(Watched::of).toList();
    FileGroup group =
        SameSchema.group(remote, WriteOptions.defaults(), ColumnOptions.DEFAULT, outputFolder());

    try (RewriteEngine engine = engine(1 << 20)) {
      List<Path> outputs =
          SameSchema.outputs(
              engine.rewrite(group.withReordering(Reordering.by(order)), ProgressListener.NONE));

      assertThat(
              ParquetJavaReader.read(outputs)
                  .differenceFrom(SortedTables.sort(ParquetJavaReader.read(inputs), order)))
          .isEmpty();
    }
  }

  private static KeySample serialized(KeySample sample) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(sample);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return (KeySample) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
