package dev.dovetail.format.values;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** An unchanging set of row positions, at one bit for each row up to the last member. */
public final class RowSet {
  public static final RowSet EMPTY = new RowSet(new long[0]);

  /** Stands for "no such row". */
  public static final long NONE = Long.MAX_VALUE;

  /** The last word, if any, is not zero. */
  private final long[] words;

  private RowSet(long[] words) {
    int length = words.length;
    while (length > 0 && words[length - 1] == 0) {
      length--;
    }
    this.words = Arrays.copyOf(words, length);
  }

  public static RowSet of(BitSet rows) {
    return new RowSet(rows.toLongArray());
  }

  public static Builder builder() {
    return new Builder();
  }

  public boolean isEmpty() {
    return words.length == 0;
  }

  public boolean contains(long row) {
    return (word(row >> 6) >>> row & 1) != 0;
  }

  private long word(long index) {
    return index >= 0 && index < words.length ? words[(int) index] : 0;
  }

  public long count() {
    return count(0, NONE);
  }

  /** The number of members from one position up to another. */
  public long count(long from, long to) {
    long end = Math.min(to, (long) words.length << 6);
    if (from >= end) {
      return 0;
    }
    long count = 0;
    for (int i = (int) (from >> 6); i < end >> 6; i++) {
      count += Long.bitCount(words[i]);
    }
    return count
        - Long.bitCount(word(from >> 6) & ~(-1L << from))
        + Long.bitCount(word(end >> 6) & ~(-1L << end));
  }

  /** The first member at or after a position, or {@link #NONE}. */
  public long nextMember(long from) {
    long index = from >> 6;
    long bits = word(index) & -1L << from;
    while (bits == 0 && index < words.length) {
      bits = word(++index);
    }
    return bits == 0 ? NONE : (index << 6) + Long.numberOfTrailingZeros(bits);
  }

  /** The first position at or after another that is no member. */
  public long nextAbsent(long from) {
    long index = from >> 6;
    long bits = ~word(index) & -1L << from;
    while (bits == 0) {
      bits = ~word(++index);
    }
    return (index << 6) + Long.numberOfTrailingZeros(bits);
  }

  /** The members from one position up to another, counted from the first. */
  public RowSet range(long from, long to) {
    long length = Math.min(to, (long) words.length << 6) - from;
    if (length <= 0) {
      return EMPTY;
    }
    long[] moved = new long[(int) ((length + 63) >> 6)];
    long first = from >> 6;
    for (int i = 0; i < moved.length; i++) {
      // In two steps, since a shift by 64 would do nothing.
      moved[i] = word(first + i) >>> from | word(first + i + 1) << 1 << ~from;
    }
    moved[moved.length - 1] &= -1L >>> -length;
    return new RowSet(moved);
  }

  public RowSet union(RowSet other) {
    return other.isEmpty()
        ? this
        : isEmpty() ? other : builder().addAll(this).addAll(other).build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowSet set && Arrays.equals(words, set.words);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }

  /** Collects positions, in any order. */
  public static final class Builder {
    private long[] words = new long[0];

    private Builder() {}

    public Builder add(long row) {
      int index = Math.toIntExact(row >> 6);
      reserve(index + 1)[index] |= 1L << row;
      return this;
    }

    public Builder addAll(RowSet set) {
      reserve(set.words.length);
      for (int i = 0; i < set.words.length; i++) {
        words[i] |= set.words[i];
      }
      return this;
    }

    private long[] reserve(int count) {
      if (count > words.length) {
        words = Arrays.copyOf(words, Math.max(count, words.length + words.length / 2));
      }
      return words;
    }

    public RowSet build() {
      return new RowSet(words);
    }
  }
}
