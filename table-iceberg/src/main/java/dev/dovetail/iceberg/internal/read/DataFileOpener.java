package dev.dovetail.iceberg.internal.read;

import dev.dovetail.engine.ConvertedFile;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.InputPolicy.Opener;
import dev.dovetail.engine.SpillFolder;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.schema.ColumnMatch;
import dev.dovetail.iceberg.internal.schema.ColumnResolver;
import dev.dovetail.iceberg.internal.schema.ReaderDisputes;
import dev.dovetail.iceberg.internal.schema.SchemaHistory;
import dev.dovetail.iceberg.internal.schema.StoredNames;
import dev.dovetail.iceberg.internal.store.TableFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Opens a group's files as Parquet that the engine can read. Any other file is converted once, into
 * a temporary file that lasts until closing. Many threads may call it at once.
 */
public final class DataFileOpener implements Closeable {
  /** Stands where a dry run would convert a data file. */
  static final String NOT_CONVERTED = "Iceberg's reader converts it first: ";

  private final Table table;
  private final TableShape shape;
  private final FileConverter converter;
  private final SpillFolder folder;
  private final boolean dryRun;
  private final Map<Types.StructType, ColumnResolver> withDroppedKeys = new ConcurrentHashMap<>();
  private final Map<List<Object>, Copy> copies = new ConcurrentHashMap<>();
  private final Map<String, UnsupportedParquetException> refusals = new ConcurrentHashMap<>();
  private final ReadWriteLock converting = new ReentrantReadWriteLock();
  private volatile boolean closed;

  public DataFileOpener(
      Table table,
      TableShape shape,
      FileConverter converter,
      EngineOptions options,
      boolean dryRun) {
    this.table = table;
    this.shape = shape;
    this.converter = converter;
    this.folder = new SpillFolder(options);
    this.dryRun = dryRun;
  }

  /**
   * A data file in which the shape's columns, and the keys of its equality deletes, can be found.
   *
   * @throws UnsupportedParquetException if the file has to be skipped, or converted in a dry run
   */
  public ParquetFile open(SourceFile source, FileScanTask task, Opener opener) throws IOException {
    Schema schema = SchemaHistory.withDeleteKeys(table, shape.tableSchema(), task);
    ColumnResolver resolver =
        schema.equals(shape.tableSchema())
            ? shape.resolver()
            : withDroppedKeys.computeIfAbsent(
                schema.asStruct(), fields -> new ColumnResolver(table, schema));
    // A file whose keys could not be read must not get in later, with its deleted rows.
    UnsupportedParquetException earlier = refusals.get(task.file().location());
    if (earlier != null) {
      throw earlier;
    }
    try {
      return open(source, task.file(), task, resolver, opener);
    } catch (UnsupportedParquetException e) {
      refusals.put(task.file().location(), e);
      throw e;
    }
  }

  /** A delete file in which the resolver's columns can be found. */
  ParquetFile open(SourceFile source, DeleteFile entry, ColumnResolver resolver, Opener opener)
      throws IOException {
    return open(source, entry, null, resolver, opener);
  }

  private ParquetFile open(
      SourceFile source,
      ContentFile<?> entry,
      @Nullable FileScanTask task,
      ColumnResolver resolver,
      Opener opener)
      throws IOException {
    List<Object> key = List.of(entry.location(), resolver);
    String reason = "its format is " + entry.format();
    if (entry.format() == FileFormat.PARQUET) {
      ParquetFile stored = openAtTrueLength(source, entry, opener);
      ParquetFile file = stored.withListsSpelledOut();
      ColumnMatch match = resolver.match(file);
      if (match instanceof ColumnMatch.Ambiguous ambiguous) {
        throw new UnsupportedParquetException(ambiguous.reason()).in(entry.location());
      }
      if (!(match instanceof ColumnMatch.Foreign foreign)) {
        return file;
      }
      reason = foreign.reason();
      if (!file.footer().schema().equals(stored.footer().schema())) {
        throw new UnsupportedParquetException(ReaderDisputes.overLegacyLists(reason))
            .in(entry.location());
      }
    } else if (task != null && !copies.containsKey(key)) {
      Optional<String> dispute =
          resolver.dispute(StoredNames.read(table.io().newInputFile(task.file()), entry.format()));
      if (dispute.isPresent()) {
        throw new UnsupportedParquetException(dispute.get()).in(entry.location());
      }
    }
    if (dryRun && task != null) {
      throw new UnsupportedParquetException(NOT_CONVERTED + reason);
    }
    Schema schema = resolver.projection();
    Copy copy = copies.computeIfAbsent(key, unused -> new Copy());
    return opener.open(new ConvertedFile(source.name(), copy.get(entry, task, schema)));
  }

  /** Some old writers overstate a file's size. Asking the store costs a request, so it waits. */
  private ParquetFile openAtTrueLength(SourceFile source, ContentFile<?> entry, Opener opener)
      throws IOException {
    try {
      return opener.open(source);
    } catch (UnsupportedParquetException | InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      return opener.open(TableFiles.shorter(table.io(), entry, source).orElseThrow(() -> e));
    }
  }

  /** Stops the conversions that are under way, and removes all copies. */
  @Override
  public void close() throws IOException {
    closed = true;
    converting.writeLock().lock();
    try {
      folder.close();
    } finally {
      converting.writeLock().unlock();
    }
  }

  private final class Copy {
    private @Nullable SourceFile file;

    synchronized SourceFile get(ContentFile<?> entry, @Nullable FileScanTask task, Schema schema)
        throws IOException {
      if (file == null) {
        converting.readLock().lock();
        try {
          Path path = folder.newPath();
          Map<Integer, ?> constants = task == null ? Map.of() : TableReader.constants(task);
          converter.convert(entry, schema, constants, path, () -> closed);
          file = LocalSourceFile.of(path);
        } finally {
          converting.readLock().unlock();
        }
      }
      return file;
    }
  }
}
