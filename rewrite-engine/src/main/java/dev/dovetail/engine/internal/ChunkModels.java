package dev.dovetail.engine.internal;

import dev.dovetail.engine.ColumnSource;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.Piece;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * For each output column, one input chunk of each style. Gathered chunks take after them in page
 * format, encodings and bloom filters, as merged chunks take after their inputs.
 */
final class ChunkModels {
  private record Style(Set<PageType> pageTypes, Set<Encoding> encodings, boolean hasBloomFilter) {}

  private final Map<Integer, Map<Style, Piece.Slice>> byColumn = new HashMap<>();

  void add(RowSlice slice) {
    List<ColumnSource> sources = slice.input().admission.columns();
    for (int column = 0; column < sources.size() && slice.rowCount() > 0; column++) {
      if (sources.get(column) instanceof ColumnSource.Stored stored) {
        InputChunk chunk = slice.group().estimateChunk(stored.column());
        Style style =
            new Style(
                chunk.layout().pageTypes(),
                chunk.layout().encodings(),
                chunk.metadata().location().bloomFilter() != null);
        byColumn
            .computeIfAbsent(column, unseen -> new LinkedHashMap<>())
            .putIfAbsent(style, new Piece.Slice(chunk, slice.rows()));
      }
    }
  }

  List<Piece.Slice> of(Column column) {
    return List.copyOf(byColumn.getOrDefault(column.index(), Map.of()).values());
  }
}
