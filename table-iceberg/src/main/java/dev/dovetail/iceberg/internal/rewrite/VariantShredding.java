package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.ConvertedFile;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.iceberg.internal.read.TableReader;
import dev.dovetail.iceberg.internal.store.StoreCall;
import dev.dovetail.iceberg.internal.table.WriteProperties;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Honours {@code write.parquet.shred-variants}. The engine writes variants whole, since each file
 * is shredded in its own way, so Iceberg's writer then replaces each new file with a shredded one.
 */
final class VariantShredding {
  private final Table table;
  private final Schema schema;
  private final boolean wanted;
  private final long memory;
  private final Semaphore running;

  VariantShredding(Table table, Schema schema, EngineOptions engine) {
    this.table = table;
    this.schema = schema;
    // Iceberg shreds top-level columns alone.
    this.wanted =
        PropertyUtil.propertyAsBoolean(
                table.properties(), TableProperties.PARQUET_SHRED_VARIANTS, false)
            && schema.columns().stream().anyMatch(column -> column.type().isVariantType());
    this.memory = engine.memory() / 2 / engine.affordableThreads();
    this.running = new Semaphore(engine.affordableThreads());
  }

  /** The outcome with the files that the table asks for. After a failure, neither kind is left. */
  GroupOutcome apply(GroupOutcome whole, WriteOptions options) throws IOException {
    if (!wanted) {
      return whole;
    }
    List<String> locations = new ArrayList<>();
    List<DataFile> shredded = new ArrayList<>();
    running.acquireUninterruptibly();
    try {
      for (DataFile file : whole.added()) {
        String location = file.location().replaceFirst("(\\.parquet)?$", "-shredded.parquet");
        locations.add(location);
        StoreCall.on(location, () -> shredded.add(shred(file, location, options)));
      }
    } catch (IOException | RuntimeException | Error failure) {
      NewFiles.remove(table.io(), locations);
      throw failure;
    } finally {
      running.release();
      NewFiles.remove(table.io(), whole.added().stream().map(DataFile::location).toList());
    }
    return new GroupOutcome(whole.replaced(), shredded, corrected(whole.result(), shredded));
  }

  private Map<String, String> writerProperties(WriteOptions options) {
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.putAll(WriteProperties.forIcebergsWriter(options, memory));
    // Iceberg's V2 pages have RLE booleans, which its Spark reader rejects.
    properties.remove(TableProperties.PARQUET_PAGE_VERSION);
    properties.remove(TableProperties.PARQUET_COMPRESSION_LEVEL);
    Compression asked = options.compression();
    if (asked != null && asked.level() != null) {
      properties.put(TableProperties.PARQUET_COMPRESSION_LEVEL, asked.level().toString());
    }
    return properties;
  }

  private DataFile shred(DataFile file, String location, WriteOptions options) throws IOException {
    TableReader reader = new TableReader(table);
    FileScanTask task = reader.uncommitted(file);
    DataWriter<Record> writer =
        FormatModelRegistry.<Record, Object>dataWriteBuilder(
                FileFormat.PARQUET,
                Record.class,
                EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(location)))
            .schema(schema)
            .spec(task.spec())
            .partition(file.partition())
            .metricsConfig(MetricsConfig.forTable(table))
            .setAll(writerProperties(options))
            .build();
    try (writer;
        CloseableIterable<Record> rows = reader.read(task, schema, TableReader.UNCOMMITTED)) {
      for (Record row : rows) {
        Interrupts.check();
        writer.write(row);
      }
    }
    return DataFiles.builder(task.spec())
        .copy(writer.toDataFile())
        .withSortOrderId(file.sortOrderId())
        .build();
  }

  private static CompactionResult corrected(CompactionResult result, List<DataFile> shredded) {
    long decoded = result.bytesByTier().values().stream().mapToLong(Long::longValue).sum();
    return result.withOutput(
        new CompactionResult.Totals(
            shredded.size(),
            shredded.stream().mapToLong(file -> file.splitOffsets().size()).sum(),
            shredded.stream().mapToLong(DataFile::recordCount).sum(),
            shredded.stream().mapToLong(DataFile::fileSizeInBytes).sum()),
        Map.of(ConvertedFile.TIER, decoded));
  }
}
