package dev.dovetail.format.read;

import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.CachedSource;
import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.RowGroup;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A row group of an input, shared by the tasks that work on its columns. Closing frees its handle.
 */
public final class InputRowGroup implements Closeable {
  private final ParquetFile file;
  private final RowGroup metadata;
  private final long firstRow;
  private final CachedSource source;
  private final Set<Integer> nanFreeColumns;
  private final Map<Integer, InputChunk> sharedChunks = new ConcurrentHashMap<>();

  InputRowGroup(
      ParquetFile file,
      RowGroup metadata,
      long firstRow,
      CachedSource source,
      Set<Integer> nanFreeColumns) {
    this.file = file;
    this.metadata = metadata;
    this.firstRow = firstRow;
    this.source = source;
    this.nanFreeColumns = nanFreeColumns;
  }

  public ParquetFile file() {
    return file;
  }

  public RowGroup metadata() {
    return metadata;
  }

  /** The position of its first row in the file. */
  public long firstRow() {
    return firstRow;
  }

  CachedSource source() {
    return source;
  }

  boolean isNanFree(int column) {
    return nanFreeColumns.contains(column);
  }

  /** Loads the pages of some columns, and no byte of the others. */
  public void prefetchPages(int[] columns) throws IOException {
    List<ByteRange> ranges = new ArrayList<>(columns.length);
    for (int column : columns) {
      ranges.add(metadata.chunks().get(column).location().pages());
    }
    source.prefetch(ranges);
  }

  /**
   * Loads the indexes of some columns: in one request, where the writer put them at the file's end.
   */
  public void prefetchIndexes(int[] columns, boolean withBloomFilters) throws IOException {
    List<RowGroup> groups = file.footer().rowGroups();
    long lastGroup = groups.get(groups.size() - 1).offset();
    List<ByteRange> atEnd = new ArrayList<>();
    List<ByteRange> betweenGroups = new ArrayList<>();
    for (int column : columns) {
      ChunkLocation location = metadata.chunks().get(column).location();
      for (ByteRange range :
          Arrays.asList(
              location.columnIndex(),
              location.offsetIndex(),
              withBloomFilters ? location.bloomFilter() : null)) {
        if (range != null) {
          (range.offset() > lastGroup ? atEnd : betweenGroups).add(range);
        }
      }
    }
    source.prefetchWithGaps(atEnd);
    source.prefetchWithGaps(betweenGroups);
  }

  /**
   * A chunk with its page headers walked and its claims checked.
   *
   * @param checkDictionary whether its dictionary may be copied, and so has to be looked into
   */
  public InputChunk chunk(int column, PageReader reader, boolean checkDictionary)
      throws IOException {
    return new InputChunk(this, column, reader, checkDictionary);
  }

  /** A chunk that is walked only once, however many slices it is split into. */
  public InputChunk sharedChunk(int column, PageReader reader) throws IOException {
    InputChunk chunk = sharedChunks.get(column);
    if (chunk == null) {
      chunk = chunk(column, reader, false);
      sharedChunks.put(column, chunk);
    }
    return chunk;
  }

  /**
   * A chunk as its footer describes it, without pages. It serves for an offer, not for a rewrite.
   */
  public InputChunk estimateChunk(int column) {
    return new InputChunk(this, column);
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
