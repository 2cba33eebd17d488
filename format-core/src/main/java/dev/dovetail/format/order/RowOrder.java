package dev.dovetail.format.order;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** An order of rows: by keys, the first of which counts most, or along a curve through all. */
public record RowOrder(Kind kind, List<SortKey> keys) implements Serializable {
  /** A curve has 64 bits, which its keys share. */
  public static final int MOST_CURVE_KEYS = 32;

  /** How the keys combine. */
  public enum Kind {
    KEYS,
    ZORDER,
    HILBERT
  }

  public RowOrder {
    keys = List.copyOf(keys);
    if (keys.isEmpty()) {
      throw new IllegalArgumentException("a sort order needs at least one column");
    }
    if (kind != Kind.KEYS && keys.size() > MOST_CURVE_KEYS) {
      throw new IllegalArgumentException(
          "a curve takes at most " + MOST_CURVE_KEYS + " columns, not " + keys.size());
    }
    if (kind != Kind.KEYS && keys.stream().anyMatch(key -> key.descending() || !key.nullsFirst())) {
      throw new IllegalArgumentException("the columns of a curve take no direction or null order");
    }
  }

  /**
   * Reads {@code a, b.c desc nulls first, bucket(16, id)}, {@code zorder(a, b)} or {@code
   * hilbert(a, b)}. A name may be in back quotes or double quotes, and {@code #3} is a field id.
   *
   * @throws IllegalArgumentException if the text is no order
   */
  public static RowOrder parse(String text) {
    return new OrderParser(text).order();
  }

  public boolean isCurve() {
    return kind != Kind.KEYS;
  }

  /** Text that {@link #parse} reads as an equal order. */
  @Override
  public String toString() {
    String list = keys.stream().map(SortKey::toString).collect(Collectors.joining(", "));
    return isCurve() ? kind.name().toLowerCase(Locale.ROOT) + "(" + list + ")" : list;
  }
}
