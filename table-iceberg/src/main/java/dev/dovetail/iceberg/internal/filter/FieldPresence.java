package dev.dovetail.iceberg.internal.filter;

import dev.dovetail.engine.ColumnSource;
import dev.dovetail.format.decode.PieceDecoder;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.RowSelection;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the rows of a file in which a field is not null. It may lie at any depth, in lists too. */
public final class FieldPresence {
  private static final int ROWS_AT_ONCE = 1 << 18;

  private final ParquetFile file;
  private final Column leaf;
  private final ColumnSource source;
  private final int level;
  private int row;

  private FieldPresence(ParquetFile file, Column leaf, ColumnSource source, int depth) {
    this.file = file;
    this.leaf = leaf;
    this.source = source;
    this.level = leaf.definitionLevelAt(depth + 1);
  }

  /** Nothing for a field that has no storage, as one of the type {@code unknown}. */
  public static Optional<FieldPresence> of(
      int fieldId, ParquetFile file, List<Column> columns, List<ColumnSource> sources) {
    // The levels of any leaf below the field will do, and the smallest is the quickest to read.
    return columns.stream()
        .filter(column -> depthOf(Set.of(fieldId), column) >= 0)
        .min(Comparator.comparingLong(column -> bytes(file, sources.get(column.index()))))
        .map(
            column ->
                new FieldPresence(
                    file, column, sources.get(column.index()), depthOf(Set.of(fieldId), column)));
  }

  /** The place in a column's path of the outermost of these fields, or -1. */
  public static int depthOf(Set<Integer> fieldIds, Column column) {
    for (int depth = 0; depth < column.path().size(); depth++) {
      Integer id = column.path().get(depth).id();
      if (id != null && fieldIds.contains(id)) {
        return depth;
      }
    }
    return -1;
  }

  private static long bytes(ParquetFile file, ColumnSource source) {
    return source.columnRead() < 0
        ? 0
        : file.footer().rowGroups().stream()
            .mapToLong(group -> group.chunks().get(source.columnRead()).storedSize())
            .sum();
  }

  public boolean isInAnyOf(BitSet rows) throws IOException {
    return !find(rows, true).isEmpty();
  }

  public BitSet among(BitSet rows) throws IOException {
    return find(rows, false);
  }

  private BitSet find(BitSet rows, boolean oneIsEnough) throws IOException {
    BitSet found = new BitSet();
    try (PageReader reader = new PageReader()) {
      for (int i = 0; i < file.footer().rowGroups().size(); i++) {
        try (InputRowGroup group = file.rowGroup(i, Set.of())) {
          find(group, rows, oneIsEnough, reader, found);
        }
        reader.forgetInput();
        if (oneIsEnough && !found.isEmpty()) {
          break;
        }
      }
    }
    return found;
  }

  private void find(
      InputRowGroup group, BitSet rows, boolean oneIsEnough, PageReader reader, BitSet found)
      throws IOException {
    int first = Math.toIntExact(group.firstRow());
    int end = Math.toIntExact(first + group.metadata().rowCount());
    if (first == end) {
      return;
    }
    if (source instanceof ColumnSource.Stored stored) {
      InputChunk described = group.estimateChunk(stored.column());
      long nulls = described.statistics().nullCount();
      long levels = described.metadata().valueCount();
      if (nulls == levels && level == leaf.maxDefinitionLevel()) {
        return;
      }
      boolean hasValue = nulls != Statistics.UNKNOWN_COUNT && nulls < levels;
      if (oneIsEnough && hasValue && rows.nextClearBit(first) >= end) {
        found.set(first);
        return;
      }
    }
    int from = rows.nextSetBit(first);
    int read = source.columnRead();
    if (read >= 0 && from >= 0 && from < end && !file.file().isLocal()) {
      group.prefetchPages(new int[] {read});
    }
    PieceDecoder decoder = new PieceDecoder(leaf, reader);
    while (from >= 0 && from < end && (found.isEmpty() || !oneIsEnough)) {
      int to = (int) Math.min(end, (long) from + ROWS_AT_ONCE);
      InputChunk chunk = read < 0 ? null : group.sharedChunk(read, reader);
      row = from - 1;
      decoder.decode(
          source.piece(group, chunk, RowSelection.range(from - first, to - first)),
          batch -> note(batch, rows, found));
      from = rows.nextSetBit(to);
    }
  }

  private void note(Batch batch, BitSet rows, BitSet found) {
    for (int i = 0; i < batch.levelCount(); i++) {
      row += batch.startsRow(i) ? 1 : 0;
      if ((!batch.hasNulls() || batch.definitionLevels()[i] >= level) && rows.get(row)) {
        found.set(row);
      }
    }
  }
}
