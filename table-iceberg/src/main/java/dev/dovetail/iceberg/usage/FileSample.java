package dev.dovetail.iceberg.usage;

import dev.dovetail.engine.inspect.FileSummary;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.format.internal.codec.Codecs;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.schema.Column;
import dev.dovetail.iceberg.internal.plan.ColdMark;
import dev.dovetail.iceberg.internal.store.TableFiles;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expressions;

/** The first row groups of a few of a table's files, for what footers cannot tell. */
final class FileSample {
  private static final int FILES = 3;
  private static final int CHUNKS_FOR_CODECS = 32;

  /** With fewer values than this, nearly every row group holds the one that a query looks for. */
  private static final int MANY_VALUES = 256;

  private final List<ParquetFile> files = new ArrayList<>();

  /** Takes the largest of the readable Parquet files that have not been recompressed as cold. */
  FileSample(TableState state, Inspection layout) throws IOException {
    Set<String> readable =
        layout.files().stream()
            .filter(file -> file.rows() > 0)
            .map(FileSummary::name)
            .collect(Collectors.toSet());
    List<FileScanTask> tasks = new ArrayList<>();
    state.scan(Expressions.alwaysTrue(), Set.of(), tasks::add);
    tasks.removeIf(task -> !readable.contains(task.file().location()));
    tasks.sort(
        Comparator.comparing((FileScanTask task) -> ColdMark.of(task).isPresent())
            .thenComparing(FileScanTask::length, Comparator.reverseOrder()));
    for (FileScanTask task : tasks.subList(0, Math.min(FILES, tasks.size()))) {
      files.add(ParquetFile.open(TableFiles.source(state.table().io(), task.file())));
    }
  }

  /** Whether no sampled chunk of the field has more than a small dictionary. */
  boolean hasFewValues(int fieldId) throws IOException {
    boolean seen = false;
    try (PageReader reader = new PageReader()) {
      for (ParquetFile file : files) {
        for (Column column : file.footer().schema().columns()) {
          if (Objects.equals(column.leaf().id(), fieldId)) {
            try (InputRowGroup group = file.rowGroup(0, Set.of())) {
              InputChunk chunk = chunk(group, column.index(), reader);
              if (chunk.dictionaryPage() == null
                  || reader.dictionary(chunk).entries().size() >= MANY_VALUES) {
                return false;
              }
              seen = true;
            }
          }
        }
      }
    }
    return seen;
  }

  /** The share of their bytes that the largest chunks would save, going by their first pages. */
  double saving(Compression compression) throws IOException {
    double before = 0;
    double after = 0;
    try (PageReader reader = new PageReader();
        Codecs codecs = new Codecs()) {
      for (ParquetFile file : files) {
        try (InputRowGroup group = file.rowGroup(0, Set.of())) {
          for (int column : largestChunks(group.metadata())) {
            InputChunk chunk = chunk(group, column, reader);
            if (!chunk.pages().isEmpty()) {
              StoredPage page = chunk.pages().get(0);
              ByteBuilder compressed = new ByteBuilder();
              codecs.compress(compression, reader.open(chunk, page).body(), compressed);
              long bytes = chunk.metadata().storedSize();
              before += bytes;
              after += (double) bytes * compressed.size() / Math.max(1, page.header().storedSize());
            }
          }
        }
      }
    }
    return before == 0 ? 0 : 1 - after / before;
  }

  /** A remote chunk is fetched whole, since each of its page headers would be a request. */
  private static InputChunk chunk(InputRowGroup group, int column, PageReader reader)
      throws IOException {
    if (!group.file().file().isLocal()) {
      group.prefetchPages(new int[] {column});
    }
    return group.sharedChunk(column, reader);
  }

  private static List<Integer> largestChunks(RowGroup group) {
    return IntStream.range(0, group.chunks().size())
        .boxed()
        .sorted(Comparator.comparingLong(column -> -group.chunks().get(column).storedSize()))
        .limit(CHUNKS_FOR_CODECS)
        .toList();
  }
}
