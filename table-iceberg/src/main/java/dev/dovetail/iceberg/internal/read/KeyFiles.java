package dev.dovetail.iceberg.internal.read;

import dev.dovetail.engine.ColumnScan;
import dev.dovetail.engine.ColumnSource;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.iceberg.internal.schema.ColumnResolver;
import dev.dovetail.iceberg.internal.store.TableFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.FileIO;

/** Opens a group's data and delete files to read a few of their columns. Many threads call it. */
public final class KeyFiles {
  /** A remote file of up to this size takes one request. */
  private static final long LARGEST_LOADED_FILE = 4 << 20;

  /** A file, with the places of the wanted columns. */
  public record Open(ParquetFile file, List<Column> columns, List<ColumnSource> sources) {
    public void scan(ColumnScan.Visitor visitor) throws IOException {
      try (ColumnScan scan = new ColumnScan()) {
        scan.read(file, columns, sources, visitor);
      }
    }
  }

  private final Map<String, SourceFile> byLocation = new HashMap<>();
  private final DataFileOpener opener;
  private final AtomicLong roomToKeep = new AtomicLong(Runtime.getRuntime().maxMemory() / 8);

  public KeyFiles(FileIO io, List<FileScanTask> tasks, DataFileOpener opener) throws IOException {
    this.opener = opener;
    for (FileScanTask task : tasks) {
      byLocation.put(task.file().location(), TableFiles.source(io, task.file()));
      for (DeleteFile file : task.deletes()) {
        if (file.format() != FileFormat.PUFFIN && !byLocation.containsKey(file.location())) {
          byLocation.put(file.location(), TableFiles.source(io, file));
        }
      }
    }
  }

  public SourceFile source(ContentFile<?> file) {
    return Objects.requireNonNull(byLocation.get(file.location()));
  }

  public Open open(FileScanTask task, ColumnResolver wanted) throws IOException {
    ParquetFile file = opener.open(source(task.file()), task, this::readForRewrite);
    return new Open(file, wanted.columns(), wanted.sources(file, task));
  }

  public Open open(DeleteFile entry, ColumnResolver wanted) throws IOException {
    ParquetFile file = opener.open(source(entry), entry, wanted, KeyFiles::read);
    // Avro has no footer to miss, and its reader takes a cut for the end.
    if (entry.format() == FileFormat.AVRO && file.footer().rowCount() < entry.recordCount()) {
      throw TableFiles.miscounted(entry, file.footer().rowCount());
    }
    return new Open(file, wanted.columns(), wanted.sources(file, entry));
  }

  /** A small remote file is kept for the rewrite that follows, which then asks for nothing. */
  private ParquetFile readForRewrite(SourceFile source) throws IOException {
    if (source.isLocal()) {
      return ParquetFile.open(source);
    }
    if (source.length() > SourceFile.LARGEST_WHOLE_READ
        || roomToKeep.addAndGet(-source.length()) < 0) {
      return read(source);
    }
    source.expectWholeRead();
    return ParquetFile.open(source);
  }

  private static ParquetFile read(SourceFile source) throws IOException {
    return source.length() <= LARGEST_LOADED_FILE
        ? ParquetFile.load(source)
        : ParquetFile.open(source);
  }
}
