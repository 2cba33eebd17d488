package dev.dovetail.iceberg.internal.read;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.SpillFolder;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.write.FileAssembler;
import dev.dovetail.iceberg.internal.schema.ParquetSchemas;
import dev.dovetail.iceberg.internal.table.WriteProperties;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.jspecify.annotations.Nullable;

/** Copies a table's file into plain Parquet, row by row, with Iceberg's own reader and writer. */
public final class FileConverter {
  private static final int REPLACEMENT_CHARACTER = 0xFFFD;

  private final TableReader reader;
  private final Map<String, String> properties;
  private final Semaphore running;

  public FileConverter(TableReader reader, WriteOptions write, EngineOptions engine) {
    this.reader = reader;
    this.running = new Semaphore(engine.affordableThreads());
    // With the output's codec and page sizes, the engine can copy the pages.
    this.properties =
        WriteProperties.forIcebergsWriter(write, engine.memory() / 8 / engine.affordableThreads());
  }

  /**
   * Writes all rows in their order, deleted ones too, so that positions still hold.
   *
   * @throws UnsupportedParquetException if Iceberg's reader lacks a feature that the file needs, or
   *     may have changed a value
   */
  void convert(
      ContentFile<?> file,
      Schema schema,
      Map<Integer, ?> constants,
      Path target,
      BooleanSupplier abandoned)
      throws IOException {
    running.acquireUninterruptibly();
    try (CloseableIterable<Record> rows = reader.read(file, schema, constants);
        DataWriter<Record> writer = writer(schema, target)) {
      for (Record row : rows) {
        if (abandoned.getAsBoolean()) {
          throw new InterruptedIOException("the conversion of " + file.location() + " was stopped");
        }
        if (file instanceof DataFile && holdsReplacementCharacter(row)) {
          throw new UnsupportedParquetException(
                  "its text holds U+FFFD, which Iceberg's reader also gives for bytes that are not UTF-8")
              .in(file.location());
        }
        writer.write(row);
      }
    } catch (UnsupportedOperationException e) {
      throw new UnsupportedParquetException("Iceberg's reader cannot read it: " + e.getMessage())
          .in(file.location());
    } catch (RuntimeException e) {
      throw new IOException(
          file.location() + ": converting it with Iceberg's reader failed: " + e.getMessage(), e);
    } finally {
      running.release();
    }
    // Iceberg's writer makes no file without rows.
    if (!Files.exists(target)) {
      try (ByteSink sink = SpillFolder.target(target).create()) {
        new FileAssembler(sink, ParquetSchemas.convert(schema)).finish(Map.of(), "dovetail");
      }
    }
  }

  /** Such text may have lost bytes in reading, which other readers still see. */
  private static boolean holdsReplacementCharacter(@Nullable Object value) {
    if (value instanceof String text) {
      return text.indexOf(REPLACEMENT_CHARACTER) >= 0;
    }
    if (value instanceof Record struct) {
      for (int i = 0; i < struct.size(); i++) {
        if (holdsReplacementCharacter(struct.get(i))) {
          return true;
        }
      }
    }
    if (value instanceof Map<?, ?> map) {
      return holdsReplacementCharacter(map.keySet()) || holdsReplacementCharacter(map.values());
    }
    return value instanceof Collection<?> elements
        && elements.stream().anyMatch(FileConverter::holdsReplacementCharacter);
  }

  private DataWriter<Record> writer(Schema schema, Path target) throws IOException {
    return FormatModelRegistry.<Record, Object>dataWriteBuilder(
            FileFormat.PARQUET,
            Record.class,
            EncryptedFiles.plainAsEncryptedOutput(new TemporaryOutput(target)))
        .schema(schema)
        .spec(PartitionSpec.unpartitioned())
        .setAll(properties)
        .build();
  }
}
