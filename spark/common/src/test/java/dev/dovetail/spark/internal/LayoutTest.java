package dev.dovetail.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class LayoutTest {
  private static final long MIB = 1 << 20;
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final PartitionSpec FLAT = PartitionSpec.unpartitioned();
  private static final PartitionSpec BY_ID =
      PartitionSpec.builderFor(SCHEMA).withSpecId(1).identity("id").build();

  @Test
  void aHugePartitionBecomesATaskForEachNewFileWithEveryFileOnceAndInOrder() {
    List<FileScanTask> files = files(12_800, 8 * MIB);
    Layout layout = rules(FLAT, false, 1).of(files);
    assertThat(layout.slices()).map(Slices::bytes).hasSize(200).containsOnly(512 * MIB);
    assertThat(layout.slices().stream().flatMap(List::stream).toList()).isEqualTo(files);
  }

  @Test
  void aSmallRemainderIsSharedOutAndALargeOneIsATask() {
    assertThat(sizes(files(1100, MIB))).containsExactly(550L, 550L);
    assertThat(sizes(files(1300, MIB))).containsExactly(512L, 512L, 276L);
  }

  @Test
  void filesJustBelowTheLeastSizeAreStillJoined() {
    assertThat(sizes(files(4, 380 * MIB))).containsExactly(760L, 760L);
  }

  @Test
  void aSortIsShuffledOnlyAboveTheLimit() {
    assertThat(rules(FLAT, true, 1).of(files(128, 8 * MIB))).isInstanceOf(Layout.Whole.class);
    List<FileScanTask> large = files(640, 8 * MIB);
    assertThat(rules(FLAT, true, 1).of(large))
        .isEqualTo(new Layout.Shuffled(Slices.of(large, 512 * MIB), 10, true));
    assertThat(rules(FLAT, true, 0.5).of(large))
        .isEqualTo(new Layout.Shuffled(Slices.of(large, 512 * MIB), 5, true));
  }

  @Test
  void rowsThatMoveToNewPartitionsAreShuffledByPartition() {
    List<FileScanTask> large = files(640, 8 * MIB);
    assertThat(rules(BY_ID, false, 1).of(large))
        .isEqualTo(new Layout.Shuffled(Slices.of(large, 512 * MIB), 10, false));
  }

  @Test
  void aTinyTargetDoesNotMultiplyTheFragments() {
    Layout layout = new Layout.Rules(FLAT, MIB, true, 0, 1).of(files(1250, 8 * MIB));
    assertThat(layout.mostTasks()).isBetween(90, 110);
  }

  private static Layout.Rules rules(PartitionSpec output, boolean sorts, double compressionFactor) {
    return new Layout.Rules(output, 512 * MIB, sorts, 1024 * MIB, compressionFactor);
  }

  private static List<Long> sizes(List<FileScanTask> files) {
    return rules(FLAT, false, 1).of(files).slices().stream()
        .map(slice -> Slices.bytes(slice) / MIB)
        .toList();
  }

  private static List<FileScanTask> files(int count, long bytes) {
    String schema = SchemaParser.toJson(SCHEMA);
    String spec = PartitionSpecParser.toJson(FLAT);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                DataFiles.builder(FLAT)
                    .withPath(i + ".parquet")
                    .withFileSizeInBytes(bytes)
                    .withRecordCount(1)
                    .build())
        .<FileScanTask>map(
            file ->
                new BaseFileScanTask(
                    file,
                    null,
                    schema,
                    spec,
                    ResidualEvaluator.unpartitioned(Expressions.alwaysTrue())))
        .toList();
  }
}
