package dev.dovetail.format.spi;

/** Values that no input stores. */
public sealed interface Fill {
  /** No value: the first field that the input lacks is null, or empty. */
  enum Null implements Fill {
    VALUE
  }

  /** One value, laid out as in {@link dev.dovetail.format.values.Values} but without a length. */
  record Constant(byte[] value) implements Fill {}

  /** For an INT64 column outside any list or map: {@code first} plus the row's position. */
  record Sequence(long first) implements Fill {}

  /** The same values, for rows that are counted from {@code position}. */
  default Fill from(long position) {
    return this instanceof Sequence sequence ? new Sequence(sequence.first + position) : this;
  }
}
