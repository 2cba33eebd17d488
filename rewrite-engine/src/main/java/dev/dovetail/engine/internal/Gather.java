package dev.dovetail.engine.internal;

import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.Piece;
import java.util.List;

/**
 * A stretch of sorted rows that becomes one row group.
 *
 * @param endsFile whether the file should end here too, if it is large enough
 */
record Gather(SortedRows rows, int from, int to, boolean endsFile) {
  Piece piece(Column column, List<Piece.Slice> models) {
    HeldColumn held = rows.columns().get(column.index());
    return new Piece.Gathered(
        out -> held.gather(rows.orderIn(held), from, to, out),
        to - from,
        held.expectedLevels(to - from),
        Math.round(rows.inputBytesPerRow() * (to - from) / rows.columns().size()),
        models);
  }
}
