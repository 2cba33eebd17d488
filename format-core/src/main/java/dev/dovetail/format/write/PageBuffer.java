package dev.dovetail.format.write;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The page being filled. Its size counts values as plain, so that ids can always be expanded. */
final class PageBuffer {
  /** A stretch of a batch's levels, with its values, the rows that start in it and its size. */
  record Span(int level, int levelEnd, int value, int valueEnd, int rows, long bytes) {}

  private final Column column;
  private final PageLimits limits;
  private final Batch page;
  private int rows;
  private long bytes;

  PageBuffer(Column column, PageLimits limits, Batch storage) {
    this.column = column;
    this.limits = limits;
    this.page = storage.reset(column);
  }

  boolean isEmpty() {
    return page.levelCount() == 0;
  }

  boolean isFull() {
    return rows >= limits.pageRows() || bytes >= limits.pageBytes();
  }

  int levelCount() {
    return page.levelCount();
  }

  int valueCount() {
    return page.valueCount();
  }

  int rowCount() {
    return rows;
  }

  /** As much of a batch as fills the page, up to the end of a row. */
  Span fit(Batch batch, int level, int value) {
    int end = batch.skipRows(level, Math.max(0, limits.pageRows() - rows));
    int valueEnd = value + batch.valuesIn(level, end);
    long room = limits.pageBytes() - bytes;
    // Levels count too where a row can have any number of them.
    int bytesPerLevel = column.isRepeated() ? 1 : 0;
    long size = plainSize(batch, value, valueEnd) + (long) bytesPerLevel * (end - level);
    if (size > room) {
      int limit = end;
      size = 0;
      valueEnd = value;
      for (end = level; end < limit && (size < room || !batch.startsRow(end)); end++) {
        size += bytesPerLevel;
        if (batch.hasValue(end)) {
          size += plainSize(batch, valueEnd, valueEnd + 1);
          valueEnd++;
        }
      }
    }
    return new Span(level, end, value, valueEnd, batch.rowsIn(level, end), size);
  }

  private long plainSize(Batch batch, int from, int to) {
    int width = batch.values().width();
    if (width > 0) {
      return (long) width * (to - from);
    }
    Dictionary dictionary = batch.dictionary();
    if (dictionary == null) {
      return batch.values().plainSize(from, to);
    }
    Values entries = dictionary.entries();
    int[] ids = batch.ids();
    long size = 0;
    for (int i = from; i < to; i++) {
      size += entries.plainSize(ids[i], ids[i] + 1);
    }
    return size;
  }

  /** Numbers are cheaper to keep than to look up again in a large dictionary, for their bounds. */
  boolean holdsValuesBesideIds() {
    return column.width() == Integer.BYTES || column.width() == Long.BYTES;
  }

  Values values() {
    return page.values();
  }

  /** The array of the page's ids, with room for that many. */
  int[] reserveIds(int count) {
    return page.reserveIds(count);
  }

  void addValues(Batch batch, Span span) {
    Dictionary dictionary = batch.dictionary();
    if (dictionary == null) {
      page.values().addAll(batch.values(), span.value(), span.valueEnd());
    } else {
      page.values().gather(dictionary.entries(), batch.ids(), span.value(), span.valueEnd());
    }
  }

  /** Completes the addition of a span, whose ids or values are in place. */
  void addLevels(Batch batch, Span span) {
    int at = page.levelCount();
    int count = span.levelEnd() - span.level();
    int values = span.valueEnd() - span.value();
    if (column.isRepeated()) {
      System.arraycopy(
          batch.repetitionLevels(),
          span.level(),
          page.reserveRepetitionLevels(at + count),
          at,
          count);
    }
    if (values < count || page.hasNulls()) {
      int[] levels = page.reserveDefinitionLevels(at + count);
      if (!page.hasNulls()) {
        Arrays.fill(levels, 0, at, column.maxDefinitionLevel());
      }
      if (values < count) {
        System.arraycopy(batch.definitionLevels(), span.level(), levels, at, count);
      } else {
        Arrays.fill(levels, at, at + count, column.maxDefinitionLevel());
      }
    }
    page.setCounts(at + count, page.valueCount() + values);
    rows += span.rows();
    bytes += span.bytes();
  }

  /** Turns the ids held so far into values. */
  void expandIds(Values entries) {
    if (!holdsValuesBesideIds()) {
      page.values().gather(entries, page.ids(), 0, page.valueCount());
    }
  }

  /** The page, as ids into a dictionary or, with null, as values. */
  Batch contents(@Nullable Dictionary dictionary) {
    page.setDictionary(dictionary);
    return page;
  }

  void clear() {
    page.reset(column).values().release();
    rows = 0;
    bytes = 0;
  }
}
