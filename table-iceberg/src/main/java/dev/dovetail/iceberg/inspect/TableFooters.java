package dev.dovetail.iceberg.inspect;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.inspect.ColumnSummary;
import dev.dovetail.engine.inspect.FileSummary;
import dev.dovetail.engine.inspect.Finding;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.engine.inspect.LayoutTally;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.store.TableFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;

/** Reads the footers of a table's data files, many at once, and keeps their sums. */
final class TableFooters {
  private final FileIO io;
  private final Map<Integer, PartitionSpec> specs;
  private final FieldKeys keys;
  private final LayoutTally tally;
  private final Queue<Finding> unreadable = new ConcurrentLinkedQueue<>();
  private final Queue<CompactionResult.Skipped> skipped = new ConcurrentLinkedQueue<>();
  private final Queue<String> withDroppedColumns = new ConcurrentLinkedQueue<>();

  /** A file under the name by which the table knows it. */
  private record Entry(String name, SourceFile file) implements SourceFile {
    @Override
    public long length() {
      return file.length();
    }

    @Override
    public ByteSource open() throws IOException {
      return file.open();
    }

    @Override
    public boolean isLocal() {
      return file.isLocal();
    }
  }

  TableFooters(Table table, long rowGroupSize) {
    io = table.io();
    specs = table.specs();
    keys = new FieldKeys(table);
    tally = new LayoutTally(rowGroupSize, keys::of);
  }

  void read(List<DataFile> files) throws IOException {
    Requests.forEach(files, this::read);
  }

  private void read(DataFile entry) {
    String name = entry.location();
    if (entry.format() != FileFormat.PARQUET) {
      skipped.add(new CompactionResult.Skipped(name, "it is an " + entry.format() + " file"));
    } else if (entry.keyMetadata() != null) {
      skipped.add(new CompactionResult.Skipped(name, "it is encrypted"));
    } else {
      try {
        ParquetFile file = ParquetFile.open(new Entry(name, TableFiles.source(io, entry)));
        PartitionSpec spec = Objects.requireNonNull(specs.get(entry.specId()));
        tally.add(file, spec.specId() + "/" + spec.partitionToPath(entry.partition()));
        if (keys.columns(file.footer().schema()).stream().anyMatch(keys::isDropped)) {
          withDroppedColumns.add(name);
        }
      } catch (UnsupportedParquetException e) {
        skipped.add(new CompactionResult.Skipped(name, e.reason()));
      } catch (NoSuchFileException e) {
        noteUnreadable(name, name + ": the file is missing");
      } catch (IOException e) {
        noteUnreadable(name, String.valueOf(e.getMessage()));
      }
    }
  }

  private void noteUnreadable(String name, String message) {
    unreadable.add(new Finding(Finding.Kind.UNREADABLE_FILE, message, List.of(name), null));
  }

  LayoutTally tally() {
    return tally;
  }

  List<String> withDroppedColumns() {
    return List.copyOf(withDroppedColumns);
  }

  /** Footers arrive in any order, so every list is sorted. */
  Inspection finish(List<Finding> others) {
    List<Finding> findings = new ArrayList<>(unreadable);
    findings.addAll(others);
    return new Inspection(
        sorted(tally.files(), Comparator.comparing(FileSummary::name)),
        sorted(
            tally.columns(),
            Comparator.comparing(ColumnSummary::fieldId, Comparator.nullsLast(Integer::compare))
                .thenComparing(ColumnSummary::name)),
        sorted(findings, Comparator.comparing(Finding::kind).thenComparing(Finding::message)),
        sorted(skipped, Comparator.comparing(CompactionResult.Skipped::file)));
  }

  private static <T> List<T> sorted(Collection<T> items, Comparator<T> order) {
    return items.stream().sorted(order).toList();
  }
}
