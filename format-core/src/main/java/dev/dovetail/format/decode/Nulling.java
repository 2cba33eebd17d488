package dev.dovetail.format.decode;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.RowSet;

/** Makes one optional field of a column's path null, in some rows. */
final class Nulling {
  private final Column column;
  private final RowSet rows;
  private final int parentDefinitionLevel;
  private final int parentRepetitionLevel;
  private long row = -1;

  Nulling(Column column, RowSet rows, int depth) {
    if (column.path().get(depth).repetition() != Repetition.OPTIONAL) {
      throw new IllegalArgumentException("only an optional field of '" + column + "' can be null");
    }
    this.column = column;
    this.rows = rows;
    this.parentDefinitionLevel = column.definitionLevelAt(depth);
    this.parentRepetitionLevel = column.repetitionLevelAt(depth);
  }

  /** Gives {@code out} the levels and values of the next batch that are left. */
  Batch apply(Batch in, Batch out) {
    int[] repetition = out.reset(column).reserveRepetitionLevels(in.levelCount());
    int[] definition = out.reserveDefinitionLevels(in.levelCount());
    int[] ids = out.reserveIds(in.valueCount());
    out.setDictionary(in.dictionary());
    int levels = 0;
    int values = 0;
    for (int level = 0, value = 0; level < in.levelCount(); level++) {
      int repeats = in.startsRow(level) ? 0 : in.repetitionLevels()[level];
      int defined = in.hasNulls() ? in.definitionLevels()[level] : column.maxDefinitionLevel();
      row += repeats == 0 ? 1 : 0;
      boolean nulled = rows.contains(row);
      if (!nulled || repeats <= parentRepetitionLevel) {
        repetition[levels] = repeats;
        definition[levels++] = nulled ? Math.min(defined, parentDefinitionLevel) : defined;
      }
      if (defined == column.maxDefinitionLevel()) {
        if (!nulled && in.dictionary() != null) {
          ids[values++] = in.ids()[value];
        } else if (!nulled) {
          out.values().addAll(in.values(), value, value + 1);
          values++;
        }
        value++;
      }
    }
    return out.setCounts(levels, values);
  }
}
