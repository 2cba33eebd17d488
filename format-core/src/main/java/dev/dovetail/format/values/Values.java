package dev.dovetail.format.values;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LittleEndian;
import java.util.Arrays;

/**
 * A growable run of one column's non-null values, laid out as PLAIN stores them: side by side in
 * little-endian order, a byte array behind its 4-byte length. Only a boolean differs: it takes a
 * byte.
 */
public final class Values {
  private final ByteBuilder bytes = new ByteBuilder();

  /**
   * For values of varying length: where each one's length lies, and then where the last one ends.
   */
  private int[] starts = new int[16];

  private int width;
  private int size;

  /** Empties this for values of {@code newWidth} bytes each, or 0 for varying lengths. */
  public Values reset(int newWidth) {
    width = newWidth;
    truncate(0);
    return this;
  }

  /** Empties this, and lets go of a huge array. */
  public void release() {
    bytes.release();
    size = 0;
  }

  public void truncate(int newSize) {
    bytes.resize(start(newSize));
    size = newSize;
  }

  public int size() {
    return size;
  }

  public int width() {
    return width;
  }

  /**
   * The array that {@link #offset} points into, until the next addition. It has slack at its end.
   */
  public byte[] array() {
    return bytes.array();
  }

  public int offset(int index) {
    return width == 0 ? starts[index] + 4 : index * width;
  }

  public int length(int index) {
    return width == 0 ? starts[index + 1] - starts[index] - 4 : width;
  }

  /** The bytes that a range of values takes here, lengths included. */
  public int plainSize(int from, int to) {
    return start(to) - start(from);
  }

  public Bytes plain() {
    return bytes.view();
  }

  public byte[] copyOf(int index) {
    return Arrays.copyOfRange(array(), offset(index), offset(index) + length(index));
  }

  private int start(int index) {
    return width == 0 ? starts[index] : index * width;
  }

  /** Makes room for this many more bytes at once, so that the array need not grow by steps. */
  public void reserve(long plainBytes) {
    bytes.reserve(plainBytes);
  }

  /** Adds {@code count} fixed-width values for the caller to fill in, and returns the array. */
  public byte[] extend(int count) {
    byte[] array = bytes.reserve((long) count * width);
    size += count;
    bytes.resize(size * width);
    return array;
  }

  /** Adds one value for the caller to fill in, and returns its offset. */
  public int extendByOne(int length) {
    if (width == 0) {
      bytes.addInt(length);
    }
    int offset = bytes.size();
    bytes.reserve(length);
    bytes.resize(offset + length);
    size++;
    if (width == 0) {
      reserveStarts(size)[size] = offset + length;
    }
    return offset;
  }

  public void add(byte[] source, int offset, int length) {
    int at = extendByOne(length);
    System.arraycopy(source, offset, array(), at, length);
  }

  /** Adds a range of other values; or of these, if truncating has just cut the range off. */
  public void addAll(Values other, int from, int to) {
    int first = other.start(from);
    int shift = bytes.size() - first;
    bytes.add(other.array(), first, other.plainSize(from, to));
    if (width == 0) {
      int[] mine = reserveStarts(size + to - from);
      int[] theirs = other.starts;
      for (int i = 1; i <= to - from; i++) {
        mine[size + i] = theirs[from + i] + shift;
      }
    }
    size += to - from;
  }

  /** Adds the dictionary entries that a range of ids names. */
  public void gather(Values dictionary, int[] ids, int from, int to) {
    byte[] entries = dictionary.array();
    if (width == 4) {
      int at = bytes.size();
      byte[] out = extend(to - from);
      for (int i = from; i < to; i++, at += 4) {
        LittleEndian.putInt(out, at, LittleEndian.getInt(entries, ids[i] * 4));
      }
    } else if (width == 8) {
      int at = bytes.size();
      byte[] out = extend(to - from);
      for (int i = from; i < to; i++, at += 8) {
        LittleEndian.putLong(out, at, LittleEndian.getLong(entries, ids[i] * 8));
      }
    } else {
      for (int i = from; i < to; i++) {
        add(entries, dictionary.offset(ids[i]), dictionary.length(ids[i]));
      }
    }
  }

  /**
   * Adds the first {@code count} values of PLAIN bytes. Booleans, which PLAIN packs, do not fit.
   */
  public void addPlain(Bytes plain, int count) throws InvalidParquetException {
    if ((long) count * (width == 0 ? 4 : width) > plain.length()) {
      throw tooShort();
    }
    int length = width == 0 ? findStarts(plain, count) : count * width;
    bytes.add(plain.array(), plain.offset(), length);
    size += count;
  }

  private int findStarts(Bytes plain, int count) throws InvalidParquetException {
    int[] found = reserveStarts(size + count);
    byte[] array = plain.array();
    int end = plain.end();
    int shift = bytes.size() - plain.offset();
    int at = plain.offset();
    for (int i = 1; i <= count; i++) {
      int length = end - at < 4 ? -1 : LittleEndian.getInt(array, at);
      if (length < 0 || length > end - at - 4) {
        throw tooShort();
      }
      at += 4 + length;
      found[size + i] = at + shift;
    }
    return at - plain.offset();
  }

  private static InvalidParquetException tooShort() {
    return new InvalidParquetException("a page is too short for its values");
  }

  private int[] reserveStarts(int count) {
    starts = IntArrays.grow(starts, count + 1);
    return starts;
  }
}
