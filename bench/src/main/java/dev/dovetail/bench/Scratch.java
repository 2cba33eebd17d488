package dev.dovetail.bench;

import dev.dovetail.bench.data.DataCache;
import dev.dovetail.bench.data.Folders;
import dev.dovetail.bench.data.TableHistory;
import dev.dovetail.bench.fork.Request;
import dev.dovetail.bench.peer.DuckDb;
import dev.dovetail.bench.peer.Job;
import dev.dovetail.bench.suite.Workload;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;

/** A new folder for the table that peers rewrite. Its manifests point at the cached files. */
final class Scratch implements AutoCloseable {
  private final Path root;
  private final Path table;
  private final DataCache cache;
  private final int threads;
  private final Thread onInterrupt = new Thread(this::abandon);
  private boolean abandoned;

  Scratch(Path parent, DataCache cache, int threads) throws IOException {
    root =
        Files.createTempDirectory(Files.createDirectories(parent), "dovetail-bench-").toRealPath();
    table = root.resolve("db").resolve("job");
    this.cache = cache;
    this.threads = threads;
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  Path root() {
    return root;
  }

  /** Creates a workload's table, and sets it aside under a name to be copied back for each run. */
  synchronized Request.Phase stage(
      String name,
      Workload work,
      Map<String, String> options,
      int rounds,
      long roundMillis,
      DuckDb db)
      throws IOException, SQLException {
    if (abandoned) {
      throw new InterruptedIOException("interrupted");
    }
    Job job =
        new Job(
            cache.files(work.input()),
            work.input().rows(),
            table,
            work.codec(),
            work.writerVersion(),
            Workload.TARGET_FILE_SIZE,
            work.rowGroupSize(),
            threads,
            options);
    Path pristine = root.resolve(name);
    Folders.delete(pristine);
    Folders.delete(table);
    Table created =
        PathTables.builder(table.toString(), DataCache.schema(work.input().kind()))
            .withProperty(TableProperties.PARQUET_COMPRESSION, job.codec())
            .withProperty(TableProperties.PARQUET_PAGE_VERSION, "v" + job.writerVersion())
            .withProperty(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "" + job.targetFileSize())
            .withProperty(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "" + job.rowGroupSize())
            .create();
    List<DataFile> files = job.inputs().stream().map(path -> entry(created, path)).toList();
    new TableHistory(created, job.inputs(), files, db).commit(work.deletes());
    Files.move(table, pristine);
    return new Request.Phase(job, pristine, rounds, roundMillis);
  }

  static DataFile entry(Table table, Path path) {
    InputFile file = org.apache.iceberg.Files.localInput(path.toFile());
    return DataFiles.builder(table.spec())
        .withInputFile(file)
        .withMetrics(metrics(table, file))
        .build();
  }

  /** As Iceberg's writer gives them. Footers lack NaN counts, but no generator makes a NaN. */
  private static Metrics metrics(Table table, InputFile file) {
    Metrics footer = ParquetUtil.fileMetrics(file, MetricsConfig.forTable(table));
    return new Metrics(
        footer.recordCount(),
        footer.columnSizes(),
        footer.valueCounts(),
        footer.nullValueCounts(),
        footer.valueCounts().keySet().stream()
            .filter(id -> table.schema().findType(id) instanceof Types.DoubleType)
            .collect(Collectors.toMap(id -> id, id -> 0L)),
        footer.lowerBounds(),
        footer.upperBounds());
  }

  /** What the last run left: the table's files if it committed, else those that it wrote. */
  static List<Path> outputs(Job job, boolean committed) throws IOException {
    return committed ? dataFiles(job.table()) : Folders.parquetFiles(job.output());
  }

  static List<Path> dataFiles(Path table) throws IOException {
    List<Path> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        PathTables.load(table.toString()).newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        files.add(Path.of(new org.apache.hadoop.fs.Path(task.file().location()).toUri().getPath()));
      }
    }
    return files;
  }

  /** Outputs are large, and may be in memory, so even a run that is cut off removes them. */
  private synchronized void abandon() {
    abandoned = true;
    ProcessHandle.current()
        .children()
        .forEach(
            peer -> {
              peer.destroyForcibly();
              peer.onExit().join();
            });
    try {
      Folders.delete(root);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (!abandoned) {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
      Folders.delete(root);
    }
  }
}
