package dev.dovetail.verify.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.verify.Comparison;
import dev.dovetail.verify.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Row groups that overlap, compared with too little memory to take one at a time, and with plenty.
 */
class BatchingTest {
  private static final String ROWS = "select range id, range(range % 4) tags from range(13000)";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(longs = {512, 20_000, 1 << 30})
  void everyRowIsReached(long memory) throws IOException {
    Samples samples = new Samples(folder);
    LocalSourceFile a = samples.query("a", ROWS, ", row_group_size 4096");
    Workers workers = new Workers(2, memory);
    assertThat(
            compare(a, samples.query("same", ROWS, ", row_group_size 6144"), workers).sameOrder())
        .isTrue();
    assertThat(compare(a, samples.query("moved", ROWS + " order by id desc"), workers).difference())
        .isNull();
    for (long row : new long[] {0, 4095, 4096, 6143, 6144, 12999}) {
      LocalSourceFile b =
          samples.query(
              "b" + row,
              "select id, if(id = " + row + ", [9], tags) tags from (" + ROWS + ")",
              ", row_group_size 6144");
      assertThat(compare(a, b, workers).difference().row()).isEqualTo(row);
    }
  }

  private Comparison.Folder compare(LocalSourceFile a, LocalSourceFile b, Workers workers)
      throws IOException {
    return new FolderPair("", List.of(a), List.of(b))
        .compare(new DroppedColumns(List.of()), false, workers, ProgressListener.NONE);
  }
}
