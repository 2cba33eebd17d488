package dev.dovetail.bench.peer;

import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.RollingDataWriter;
import org.apache.iceberg.parquet.Parquet;

/** A rewrite through Iceberg's generic records. Each thread turns a share of the files into one. */
public final class IcebergDataPeer implements Peer {
  public static final String NAME = "iceberg-data";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean commits() {
    return true;
  }

  @Override
  public Rewrite prepare(Job job) {
    return () -> {
      Table table = PathTables.load(job.table().toString());
      List<DataFile> files = new ArrayList<>();
      try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
        tasks.forEach(task -> files.add(task.file()));
      }
      List<Callable<List<DataFile>>> shares = new ArrayList<>();
      for (int i = 0; i < job.threads(); i++) {
        int share = i;
        List<DataFile> inputs =
            files.subList(files.size() * i / job.threads(), files.size() * (i + 1) / job.threads());
        shares.add(() -> rewrite(table, inputs, share, job.targetFileSize()));
      }
      RewriteFiles commit = table.newRewrite();
      files.forEach(commit::deleteFile);
      ExecutorService pool = Executors.newFixedThreadPool(job.threads());
      try {
        for (Future<List<DataFile>> written : pool.invokeAll(shares)) {
          written.get().forEach(commit::addFile);
        }
      } finally {
        pool.shutdown();
      }
      commit.commit();
      return Rewrite.Notes.of("iceberg-data " + IcebergBuild.version());
    };
  }

  private static List<DataFile> rewrite(
      Table table, List<DataFile> inputs, int share, long targetFileSize) throws IOException {
    RollingDataWriter<Record> writer =
        new RollingDataWriter<>(
            new GenericFileWriterFactory.Builder(table).build(),
            OutputFileFactory.builderFor(table, share, 0).build(),
            table.io(),
            targetFileSize,
            table.spec(),
            null);
    try (writer) {
      for (DataFile input : inputs) {
        try (CloseableIterable<Record> rows =
            Parquet.read(table.io().newInputFile(input))
                .project(table.schema())
                .createReaderFunc(type -> GenericParquetReaders.buildReader(table.schema(), type))
                .reuseContainers()
                .build()) {
          writer.write(rows);
        }
      }
    }
    return writer.result().dataFiles();
  }
}
