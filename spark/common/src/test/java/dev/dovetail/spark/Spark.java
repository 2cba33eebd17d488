package dev.dovetail.spark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A session with one warehouse, as the catalog {@code stock} and as {@code ours}. */
final class Spark implements AutoCloseable {
  private static final Configuration HADOOP = new Configuration();

  final SparkSession session;
  private final Path warehouse;
  private int copies;

  Spark(Path folder, SparkConf conf) {
    warehouse = folder.resolve("warehouse");
    conf.set("spark.ui.enabled", "false")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.local.dir", folder.resolve("local").toString())
        .set("spark.plugins", Traps.class.getName())
        .set("spark.dovetail.shuffleGroupsOver", "0")
        .set("spark.sql.shuffle.partitions", "2")
        .set("spark.sql.codegen.wholeStage", "false")
        .set("spark.sql.session.timeZone", "UTC")
        .set("spark.sql.warehouse.dir", folder.resolve("session").toString())
        // Without its native library, Hadoop starts a process to set each file's permissions.
        .set("spark.hadoop.fs.file.impl", PlainFileSystem.class.getName())
        .set(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    Map.of(
            "stock", "org.apache.iceberg.spark.SparkCatalog",
            "ours", "dev.dovetail.spark.DovetailCatalog",
            "spark_catalog", "dev.dovetail.spark.DovetailSessionCatalog")
        .forEach(
            (name, type) ->
                conf.set("spark.sql.catalog." + name, type)
                    .set("spark.sql.catalog." + name + ".type", "hadoop")
                    .set("spark.sql.catalog." + name + ".cache-enabled", "false")
                    .set("spark.sql.catalog." + name + ".warehouse", warehouse.toString()));
    session = SparkSession.builder().config(conf).getOrCreate();
  }

  List<Row> sql(String statement) {
    return session.sql(statement).collectAsList();
  }

  /** The five counts of a call on {@code db.table}. */
  Row rewrite(String catalog, String table, String arguments) {
    return sql("CALL %s.system.rewrite_data_files(table => 'db.%s'%s)"
            .formatted(catalog, table, arguments.isEmpty() ? "" : ", " + arguments))
        .get(0);
  }

  Table table(String name) {
    return new HadoopTables(session.sparkContext().hadoopConfiguration())
        .load(folder(name).toString());
  }

  Path folder(String table) {
    return warehouse.resolve("db").resolve(table);
  }

  /** A second table with the same history and the same files, whose commits are its own. */
  String copyOf(String from) throws IOException {
    String to = "copy" + copies++;
    Path metadata = Files.createDirectories(folder(to).resolve("metadata"));
    try (Stream<Path> files = Files.list(folder(from).resolve("metadata"))) {
      for (Path file : files.filter(file -> !file.toString().endsWith(".avro")).toList()) {
        Files.copy(file, metadata.resolve(file.getFileName()));
      }
    }
    return to;
  }

  List<DataFile> files(String table, String branch) throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table(table).newScan().useRef(branch).includeColumnStats().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    }
    return files;
  }

  Set<Path> filesOnDisk(String table) throws IOException {
    try (Stream<Path> files = Files.walk(folder(table))) {
      return files.filter(Files::isRegularFile).collect(Collectors.toSet());
    }
  }

  /** Goes by the writer that the footer names, as Spark's own Parquet reads it. */
  static boolean isWrittenByDovetail(String location) {
    return footer(location)
        .getFileMetaData()
        .getCreatedBy()
        .toLowerCase(Locale.ROOT)
        .contains("dovetail");
  }

  static ParquetMetadata footer(String location) {
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(location), HADOOP))) {
      return reader.getFooter();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    session.stop();
  }

  static long lower(DataFile file, int field) {
    return Conversions.<Long>fromByteBuffer(Types.LongType.get(), file.lowerBounds().get(field));
  }

  static long upper(DataFile file, int field) {
    return Conversions.<Long>fromByteBuffer(Types.LongType.get(), file.upperBounds().get(field));
  }

  static List<Path> classPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(Path::of)
        .toList();
  }

  static Path jarOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
