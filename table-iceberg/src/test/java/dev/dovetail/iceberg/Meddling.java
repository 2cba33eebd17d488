package dev.dovetail.iceberg;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.internal.rewrite.GroupOutcome;
import dev.dovetail.iceberg.internal.rewrite.GroupRewriter;
import dev.dovetail.iceberg.internal.rewrite.GroupRunner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.LockManagers;

/** Lets a test act at a chosen moment of a run. */
final class Meddling {
  /** Something that a test does, given how often the moment has come, from 1. */
  interface Act {
    void run(int time) throws IOException;
  }

  private Meddling() {}

  /** The same path-based table, which acts after Iceberg's validation and before each swap. */
  static Table beforeCommits(Table table, Act act) {
    return aroundCommits(table, act, time -> {});
  }

  static Table aroundCommits(Table table, Act before, Act after) {
    return new BaseTable(
        new HadoopTableOperations(
            new org.apache.hadoop.fs.Path(table.location()),
            table.io(),
            HadoopSettings.configuration(),
            LockManagers.defaultLockManager()) {
          private int commits;

          @Override
          public void commit(TableMetadata base, TableMetadata metadata) {
            try {
              before.run(++commits);
              super.commit(base, metadata);
              after.run(commits);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        },
        table.name());
  }

  /** The usual runner, which acts before it writes each group. */
  static GroupRunner.Factory beforeWrites(Act act) {
    return (table, spec, groups) ->
        new GroupRunner() {
          private final GroupRunner real = new GroupRewriter(table, spec, EngineOptions.defaults());
          private final AtomicInteger writes = new AtomicInteger();

          @Override
          public GroupOutcome rewrite(List<FileScanTask> files, ProgressListener progress)
              throws IOException {
            act.run(writes.incrementAndGet());
            return real.rewrite(files, progress);
          }

          @Override
          public void close() {
            real.close();
          }
        };
  }

  /** Three partitions of a hundred ids, each with five files of ten rows. */
  static Table threeGroups(Path folder, int formatVersion) throws IOException {
    Table table =
        Fixtures.table(folder, Fixtures.SIMPLE)
            .withPartitionSpec(
                PartitionSpec.builderFor(Fixtures.SIMPLE).truncate("id", 100).build())
            .withProperty(TableProperties.FORMAT_VERSION, Integer.toString(formatVersion))
            .withProperty(TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "1")
            .create();
    for (int first = 0; first < 300; first += 100) {
      Fixtures.appendFiles(table, first, 5, 10);
    }
    return table;
  }

  /** The live file whose least id this is. */
  static DataFile fileFrom(Table table, long id) throws IOException {
    return Fixtures.files(table).stream()
        .filter(
            file ->
                Conversions.toByteBuffer(Types.LongType.get(), id)
                    .equals(file.lowerBounds().get(1)))
        .findFirst()
        .orElseThrow();
  }

  /** The Parquet files on disk that no snapshot has ever held. */
  static List<Path> orphans(Table table) throws IOException {
    table.refresh();
    List<Path> orphans = new ArrayList<>(Fixtures.parquetOnDisk(Path.of(table.location())));
    for (Snapshot snapshot : table.snapshots()) {
      SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
      changes.addedDataFiles().forEach(file -> orphans.remove(Path.of(file.location())));
      changes.addedDeleteFiles().forEach(file -> orphans.remove(Path.of(file.location())));
    }
    return orphans;
  }
}
