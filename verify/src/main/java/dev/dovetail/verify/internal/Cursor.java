package dev.dovetail.verify.internal;

import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the entries of one column in one row group: a repetition level, a depth and perhaps
 * a value. For a column that the file lacks, it gives the nulls that merging schemas must add.
 */
final class Cursor {
  private static final long NAN_EXPONENT = 0x7ff0000000000000L;
  private static final long QUIET_BIT = 1L << 51;
  private static final int FLOAT_FRACTION = 0x7fffff;
  private static final int EXTRA_FRACTION_BITS = 29;
  private static final int NO_VALUES = -1;

  private final StoredRowGroup group;
  private final Leaf column;
  private final ValueType.Storage storage;
  private final @Nullable ColumnReader reader;
  private final int[] depths;
  private final int valueLevel;
  private final int deepestRepetition;
  private long entriesLeft;
  private long row = -1;

  private int repetition;
  private int depth;
  private boolean hasValue;
  private long number;
  private @Nullable Binary bytes;

  /** Starts at a slice's first row. The wanted leaf may be another file's. */
  Cursor(Slice slice, Leaf wanted) throws IOException {
    group = slice.group();
    Leaf own = slice.layout().find(wanted);
    column = own != null ? own : wanted;
    storage = column.type().storage();
    Leaf source = own != null ? own : nearestRelative(slice.layout(), wanted);
    int shared = source == null ? 0 : sharedSteps(source, wanted);
    deepestRepetition = own != null ? Integer.MAX_VALUE : wanted.repeatsAmongFirst(shared);
    depths = source == null ? new int[1] : source.depths();
    valueLevel = own != null ? depths.length - 1 : NO_VALUES;
    if (own == null) {
      int parentDepth = shared + deepestRepetition;
      int absent = parentDepth + (wanted.steps().get(shared).bare() ? 1 : 0);
      Arrays.setAll(depths, level -> depths[level] < parentDepth ? depths[level] : absent);
    }
    try {
      reader = source == null ? null : group.file().read(group.block(), source);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    entriesLeft =
        source == null
            ? group.rows()
            : group.block().getColumns().get(source.index()).getValueCount();
    next();
    skipTo(slice.from());
  }

  /** The leaf that best shows where the parent of a missing field is null, empty or repeated. */
  private static @Nullable Leaf nearestRelative(Layout layout, Leaf missing) {
    return layout.leaves().stream()
        .filter(leaf -> sharedSteps(leaf, missing) > 0)
        .max(Comparator.comparingInt(leaf -> sharedSteps(leaf, missing)))
        .orElse(null);
  }

  private static int sharedSteps(Leaf a, Leaf b) {
    int count = 0;
    while (count < Math.min(a.key().size(), b.key().size())
        && a.key().get(count).equals(b.key().get(count))) {
      count++;
    }
    return count;
  }

  StoredRowGroup group() {
    return group;
  }

  ValueType type() {
    return column.type();
  }

  /** The row of the current entry, within the row group. */
  long row() {
    return row;
  }

  int repetition() {
    return repetition;
  }

  int depth() {
    return depth;
  }

  boolean hasValue() {
    return hasValue;
  }

  /** The value, unless it is {@link #bytes}. Floats have the bits of the equal double. */
  long number() {
    return number;
  }

  /** Processors set a NaN's quiet bit when they widen it. */
  long widenedNumber() {
    boolean real = storage == ValueType.Storage.FLOAT || storage == ValueType.Storage.DOUBLE;
    return real && Double.isNaN(Double.longBitsToDouble(number)) ? number | QUIET_BIT : number;
  }

  /** Valid until the next step. */
  @Nullable Binary bytes() {
    return bytes;
  }

  void skipTo(long wantedRow) throws IOException {
    while (row < wantedRow) {
      next();
    }
  }

  /**
   * Steps to the next entry. After the last one, the cursor is at the start of a row past the end.
   */
  void next() throws IOException {
    try {
      boolean found = readEntry();
      if (repetition == 0) {
        row++;
      }
      if (found != (row >= 0 && row < group.rows())) {
        throw new IOException(
            "the chunk does not hold the " + group.rows() + " rows of its row group");
      }
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  private boolean readEntry() {
    hasValue = false;
    number = 0;
    bytes = null;
    while (entriesLeft > 0) {
      entriesLeft--;
      if (reader == null) {
        depth = depths[0];
        return true;
      }
      if (row >= 0) {
        reader.consume();
      }
      repetition = reader.getCurrentRepetitionLevel();
      if (repetition <= deepestRepetition) {
        int level = reader.getCurrentDefinitionLevel();
        depth = depths[level];
        if (level == valueLevel) {
          readValue(reader);
        }
        return true;
      }
    }
    repetition = 0;
    return false;
  }

  private void readValue(ColumnReader values) {
    hasValue = true;
    switch (storage) {
      case BOOLEAN -> number = values.getBoolean() ? 1 : 0;
      case INT -> number = values.getInteger();
      case UNSIGNED_INT -> number = Integer.toUnsignedLong(values.getInteger());
      case LONG -> number = values.getLong();
      case FLOAT -> number = doubleBits(values.getFloat());
      case DOUBLE -> number = Double.doubleToRawLongBits(values.getDouble());
      case BYTES -> bytes = values.getBinary();
      case DECIMAL_BYTES -> readDecimal(values.getBinary());
    }
  }

  /** A cast would not keep all of a NaN's bits. */
  private static long doubleBits(float value) {
    if (!Float.isNaN(value)) {
      return Double.doubleToRawLongBits(value);
    }
    long bits = Float.floatToRawIntBits(value);
    return (bits & Long.MIN_VALUE)
        | NAN_EXPONENT
        | ((bits & FLOAT_FRACTION) << EXTRA_FRACTION_BITS);
  }

  /** One form for a decimal, whatever type and width store it. */
  private void readDecimal(Binary stored) {
    BigInteger unscaled =
        stored.length() == 0 ? BigInteger.ZERO : new BigInteger(stored.getBytesUnsafe());
    if (unscaled.bitLength() < Long.SIZE) {
      number = unscaled.longValue();
    } else {
      bytes = Binary.fromConstantByteArray(unscaled.toByteArray());
    }
  }

  /** The current entry, for a message. */
  String show() {
    return hasValue ? column.type().show(number, bytes) : column.showAbsence(depth);
  }

  private IOException unreadable(Exception cause) {
    return new UnreadableFileException(group.file().name() + ", column " + column, cause);
  }
}
