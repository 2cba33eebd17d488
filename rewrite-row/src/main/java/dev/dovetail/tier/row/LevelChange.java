package dev.dovetail.tier.row;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.values.Batch;
import java.util.Arrays;

/** Turns one column's levels into those of another that shares the start of its path. */
final class LevelChange {
  private final Column to;
  private final int sharedRepetitionLevel;

  /** By the old definition level. */
  private final int[] definitionLevels;

  /** The first {@code depth} fields must repeat alike; required ones may have become optional. */
  LevelChange(Column from, Column to, int depth) {
    this.to = to;
    this.sharedRepetitionLevel = from.repetitionLevelAt(depth);
    this.definitionLevels = new int[from.maxDefinitionLevel() + 1];
    if (depth < to.path().size()
        ? to.path().get(depth).repetition() == Repetition.REQUIRED
        : depth > to.path().size()) {
      throw new IllegalArgumentException(
          "the required column '" + to + "' has no values in '" + from + "'");
    }
    for (int present = 0; present <= depth; present++) {
      if (present < depth
          && !canBecome(
              from.path().get(present).repetition(), to.path().get(present).repetition())) {
        throw new IllegalArgumentException(
            "the column '" + from + "' does not nest as '" + to + "' does");
      }
      // Later rounds win: a required field is present whenever its parent is.
      Arrays.fill(
          definitionLevels,
          from.definitionLevelAt(present),
          definitionLevels.length,
          to.definitionLevelAt(present));
    }
  }

  private static boolean canBecome(Repetition from, Repetition to) {
    return from == to || (from == Repetition.REQUIRED && to == Repetition.OPTIONAL);
  }

  /** For the same leaf: empties {@code out}, and gives it the levels and counts of {@code in}. */
  void translate(Batch in, Batch out) {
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
    }
  }

  /**
   * For a leaf that the input lacks: one null for each time that its parent occurs or is absent.
   */
  Batch deriveNulls(Batch sibling, Batch out) {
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
    return out.setCounts(count, 0);
  }
}
