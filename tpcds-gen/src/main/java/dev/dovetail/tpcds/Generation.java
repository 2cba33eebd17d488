package dev.dovetail.tpcds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.Tasks;

/**
 * Writes store_sales in one layout, on all cores.
 *
 * <pre>{@code
 * StoreSales sales = StoreSales.of(10_000_000).inMemory();
 * new Generation(sales, Layout.ofFiles(200).withCodec("snappy")).toFolder(folder);
 * new Generation(sales, Layout.ofFiles(4)).toTable(schema -> catalog.buildTable(name, schema));
 * }</pre>
 */
public final class Generation {
  /** What was written. */
  public record Result(long files, long rows, long bytes) {}

  private final StoreSales sales;
  private final Layout layout;
  private final PartitionSpec spec;
  private final int threads;

  public Generation(StoreSales sales, Layout layout) {
    this.sales = sales;
    this.layout = layout;
    this.spec = layout.spec();
    this.threads = Math.min(layout.files(), Runtime.getRuntime().availableProcessors());
    if (layout.files() > sales.rowCount()) {
      throw new IllegalArgumentException(
          sales.rowCount() + " rows cannot fill " + layout.files() + " files");
    }
    // Each thread holds a run twice while it splits it, and half of the heap is left to the
    // writers.
    long mostRows =
        Math.min(
            Integer.MAX_VALUE / Rows.COLUMNS,
            Runtime.getRuntime().maxMemory() / (4L * threads * Rows.BYTES_PER_ROW));
    if (spec.isPartitioned() && sales.rowCount() / layout.files() >= mostRows) {
      throw new IllegalArgumentException(
          "too many rows for each file to partition them in memory; ask for more files");
    }
  }

  /** Fills a new or empty folder. Partitions are Hive-style: the column is in the path alone. */
  public Result toFolder(Path folder) throws IOException {
    Files.createDirectories(folder);
    try (Stream<Path> entries = Files.list(folder)) {
      if (entries.findAny().isPresent()) {
        throw new IllegalArgumentException(folder + " is not empty; name a new or empty folder");
      }
    }
    Schema schema = TypeUtil.selectNot(StoreSales.SCHEMA, spec.identitySourceIds());
    Destination destination =
        (name, partition) -> {
          Path parent = folder;
          if (spec.isPartitioned()) {
            parent =
                folder.resolve(
                    layout.partitionColumn()
                        + "="
                        + Objects.toString(partition.get(0), "__HIVE_DEFAULT_PARTITION__"));
          }
          // Iceberg's own check-then-create of the parent fails when two threads race.
          Files.createDirectories(parent);
          return org.apache.iceberg.Files.localOutput(parent.resolve(name).toFile());
        };
    return total(write(schema, destination, location -> Files.deleteIfExists(Path.of(location))));
  }

  /** Creates a table, which appears with all its rows or not at all. */
  public Result toTable(Function<Schema, Catalog.TableBuilder> newTable) throws IOException {
    Transaction creation =
        newTable
            .apply(StoreSales.SCHEMA)
            .withPartitionSpec(spec)
            .withProperties(layout.properties())
            .createTransaction();
    Table table = creation.table();
    FileIO io = table.io();
    String prefix = UUID.randomUUID() + "-";
    List<DataFile> files =
        write(
            table.schema(),
            (name, partition) ->
                io.newOutputFile(
                    spec.isPartitioned()
                        ? table.locationProvider().newDataLocation(spec, partition, prefix + name)
                        : table.locationProvider().newDataLocation(prefix + name)),
            io::deleteFile);
    AppendFiles append = creation.newAppend();
    files.forEach(append::appendFile);
    append.commit();
    creation.commitTransaction();
    return total(files);
  }

  private interface Destination {
    OutputFile file(String name, GenericRecord partition) throws IOException;
  }

  private interface Removal {
    void delete(String location) throws IOException;
  }

  /** Writes every run. After a failure or an interrupt it removes the files that it began. */
  private List<DataFile> write(Schema schema, Destination destination, Removal removal)
      throws IOException {
    Queue<String> begun = new ConcurrentLinkedQueue<>();
    Destination recording =
        (name, partition) -> {
          OutputFile file = destination.file(name, partition);
          begun.add(file.location());
          return file;
        };
    Map<Integer, List<DataFile>> byRun = new ConcurrentSkipListMap<>();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      Tasks.range(layout.files())
          .executeWith(pool)
          .stopOnFailure()
          .run(run -> byRun.put(run, writeRun(run, schema, recording)), IOException.class);
    } catch (IOException | RuntimeException e) {
      stop(pool);
      for (String location : begun) {
        removal.delete(location);
      }
      throw e;
    } finally {
      pool.shutdown();
    }
    return byRun.values().stream().flatMap(List::stream).toList();
  }

  private static void stop(ExecutorService pool) {
    boolean interrupted = Thread.interrupted();
    pool.shutdownNow();
    try {
      pool.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private List<DataFile> writeRun(int run, Schema schema, Destination destination)
      throws IOException {
    long first = firstRow(run);
    long end = firstRow(run + 1);
    int digits = Math.max(5, Integer.toString(layout.files()).length());
    String name = String.format(Locale.ROOT, "part-%0" + digits + "d.parquet", run);
    GenericRecord partition = GenericRecord.create(spec.partitionType());
    String column = layout.partitionColumn();
    if (column == null) {
      return List.of(
          writeFile(
              destination.file(name, partition),
              schema,
              partition,
              writer -> stream(first, end, writer)));
    }
    List<DataFile> files = new ArrayList<>();
    for (Map.Entry<Integer, Rows> part :
        sales.read(first, (int) (end - first)).splitBy(StoreSales.position(column)).entrySet()) {
      partition.set(0, part.getKey() == Rows.NULL ? null : part.getKey());
      files.add(
          writeFile(
              destination.file(name, partition),
              schema,
              partition,
              writer -> append(part.getValue(), writer)));
    }
    return files;
  }

  private long firstRow(int run) {
    return sales.rowCount() / layout.files() * run
        + Math.min(run, sales.rowCount() % layout.files());
  }

  private DataFile writeFile(
      OutputFile file,
      Schema schema,
      GenericRecord partition,
      Consumer<DataWriter<RowWriter.Row>> content)
      throws IOException {
    DataWriter<RowWriter.Row> writer =
        Parquet.writeData(file)
            .schema(schema)
            .setAll(layout.properties())
            .metricsConfig(MetricsConfig.from(layout.properties(), schema, null))
            .withSpec(spec)
            .withPartition(spec.isPartitioned() ? partition : null)
            .createWriterFunc(RowWriter::new)
            .build();
    try (writer) {
      content.accept(writer);
    }
    return writer.toDataFile();
  }

  /** Generates each block while the one before it is written, so that one file uses two cores. */
  private void stream(long first, long end, DataWriter<RowWriter.Row> writer) {
    Rows block = readBlock(first, end);
    for (long next = first + block.count(); next < end; next += block.count()) {
      long from = next;
      CompletableFuture<Rows> ahead = CompletableFuture.supplyAsync(() -> readBlock(from, end));
      append(block, writer);
      block = ahead.join();
    }
    append(block, writer);
  }

  private Rows readBlock(long first, long end) {
    return sales.read(first, (int) Math.min(StoreSales.BLOCK_ROWS, end - first));
  }

  private static void append(Rows rows, DataWriter<RowWriter.Row> writer) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    for (int i = 0; i < rows.count(); i++) {
      writer.write(new RowWriter.Row(rows, i));
    }
  }

  private static Result total(List<DataFile> files) {
    return new Result(
        files.size(),
        files.stream().mapToLong(DataFile::recordCount).sum(),
        files.stream().mapToLong(DataFile::fileSizeInBytes).sum());
  }
}
