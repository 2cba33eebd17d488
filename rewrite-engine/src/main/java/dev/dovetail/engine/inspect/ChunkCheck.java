package dev.dovetail.engine.inspect;

import dev.dovetail.engine.filter.Condition;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageLocation;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.StatedIndexes;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Values;
import dev.dovetail.format.write.SplitBlockFilter;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Whether a row may pass one test of a stored column, by each thing that a chunk says of itself.
 */
final class ChunkCheck {
  private final int column;
  private final ColumnValues values;
  private final ValueCheck test;

  ChunkCheck(Condition.Test test, Column column) {
    this.column = column.index();
    this.values = new ColumnValues(column);
    this.test = new ValueCheck(test, values::of);
  }

  static boolean canPrune(Condition.Test test, Column column) {
    return test instanceof Condition.IsNull || new ColumnValues(column).isOrdered();
  }

  boolean isWithinBounds(InputRowGroup group) {
    ChunkMetadata chunk = group.metadata().chunks().get(column);
    Statistics statistics = chunk.statistics();
    return test.mayHoldIn(
        values.range(chunk), statistics, statistics.nullCount() == chunk.valueCount());
  }

  boolean isInDictionary(InputRowGroup group, PageReader reader) throws IOException {
    Set<Encoding> encodings = group.estimateChunk(column).layout().encodings();
    if (test.testsNull()
        || encodings.isEmpty()
        || !encodings.stream().allMatch(Encoding::usesDictionary)) {
      return true;
    }
    Values entries = reader.dictionary(group.chunk(column, reader, false)).entries();
    return IntStream.range(0, entries.size())
        .anyMatch(i -> test.mayHoldFor(values.of(entries.copyOf(i))));
  }

  boolean isInBloomFilter(InputRowGroup group) throws IOException {
    byte[] filter =
        test.soughtValues().isEmpty() ? null : group.estimateChunk(column).bloomFilter();
    if (filter == null) {
      return true;
    }
    for (Scalar value : test.soughtValues()) {
      byte[] plain = values.plain(value);
      if (plain == null || SplitBlockFilter.mayHold(filter, plain)) {
        return true;
      }
    }
    return false;
  }

  /** The rows of the pages that the column index does not rule out. */
  BitSet rowsInPages(InputRowGroup group) throws IOException {
    StatedIndexes indexes = new StatedIndexes(group, column);
    List<PageLocation> pages = indexes.pages();
    List<Statistics> statistics = indexes.pageStatistics();
    int end = Math.toIntExact(group.metadata().rowCount());
    BitSet rows = new BitSet();
    rows.set(0, end);
    for (int i = pages.size() - 1; i >= 0 && statistics.size() == pages.size(); i--) {
      Statistics page = statistics.get(i);
      int start = (int) pages.get(i).firstRow();
      if (!test.mayHoldIn(values.range(page.bounds()), page, page.bounds() == null)) {
        rows.clear(start, end);
      }
      end = start;
    }
    return rows;
  }
}
