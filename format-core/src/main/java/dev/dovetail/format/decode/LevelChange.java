package dev.dovetail.format.decode;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.IntArrays;
import java.util.Arrays;

/** Turns one column's levels into those of another that shares the start of its path. */
final class LevelChange {
  /** In place of a level that says a required field is null. */
  private static final int FORBIDDEN = -1;

  private final InputChunk chunk;
  private final Column to;
  private final int sharedRepetitionLevel;

  /** By the old definition level. */
  private final int[] definitionLevels;

  /**
   * The first {@code depth} fields must repeat alike, but may be optional in one column alone.
   *
   * @param hasValue whether the rest of the path is present wherever those fields are
   */
  LevelChange(InputChunk chunk, Column to, int depth, boolean hasValue) {
    Column from = chunk.column();
    this.chunk = chunk;
    this.to = to;
    this.sharedRepetitionLevel = from.repetitionLevelAt(depth);
    this.definitionLevels = new int[from.maxDefinitionLevel() + 1];
    if (depth > to.path().size() || (!hasValue && depth == to.path().size())) {
      throw new IllegalArgumentException("'" + to + "' is no child of a group of '" + from + "'");
    }
    for (int present = 0; present <= depth; present++) {
      if (from.repetitionLevelAt(present) != to.repetitionLevelAt(present)) {
        throw new IllegalArgumentException(
            "the column '" + from + "' does not nest as '" + to + "' does");
      }
      int level =
          present == depth && hasValue
              ? to.maxDefinitionLevel()
              : to.path().get(present).repetition() == Repetition.REQUIRED
                  ? FORBIDDEN
                  : to.definitionLevelAt(present);
      // Later rounds win: a required field is present whenever its parent is.
      Arrays.fill(
          definitionLevels, from.definitionLevelAt(present), definitionLevels.length, level);
    }
  }

  /** For the same leaf: empties {@code out}, and gives it the levels and counts of {@code in}. */
  void translate(Batch in, Batch out) throws InvalidParquetException {
    int count = in.levelCount();
    out.reset(to).setCounts(count, in.valueCount());
    if (to.isRepeated()) {
      System.arraycopy(in.repetitionLevels(), 0, out.reserveRepetitionLevels(count), 0, count);
    }
    if (in.hasNulls()) {
      int[] old = in.definitionLevels();
      int[] levels = out.reserveDefinitionLevels(count);
      for (int i = 0; i < count; i++) {
        levels[i] = definitionLevels[old[i]];
      }
      requireAllowed(levels, count);
    }
  }

  /**
   * For a leaf that the input lacks: one level for each time that its parent occurs or is absent.
   * The values are left to fill in.
   */
  Batch derive(Batch sibling, Batch out) throws InvalidParquetException {
    int[] repetition = out.reset(to).reserveRepetitionLevels(sibling.levelCount());
    int[] definition = out.reserveDefinitionLevels(sibling.levelCount());
    int count = 0;
    for (int i = 0; i < sibling.levelCount(); i++) {
      int repeats = sibling.startsRow(i) ? 0 : sibling.repetitionLevels()[i];
      if (repeats <= sharedRepetitionLevel) {
        repetition[count] = repeats;
        definition[count++] =
            definitionLevels[
                sibling.hasNulls() ? sibling.definitionLevels()[i] : definitionLevels.length - 1];
      }
    }
    requireAllowed(definition, count);
    return out.setCounts(count, IntArrays.count(definition, 0, count, to.maxDefinitionLevel()));
  }

  private void requireAllowed(int[] levels, int count) throws InvalidParquetException {
    if (!IntArrays.allBelow(levels, count, to.maxDefinitionLevel() + 1)) {
      throw chunk.named(
          new InvalidParquetException("it has no value where '" + to + "' requires one"));
    }
  }
}
