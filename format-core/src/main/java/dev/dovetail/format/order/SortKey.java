package dev.dovetail.format.order;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One key of a row order.
 *
 * @param transform what is compared in place of the column's values, or null
 */
public record SortKey(
    KeyName column, @Nullable Transform transform, boolean descending, boolean nullsFirst)
    implements Serializable {

  /**
   * One of Iceberg's transforms.
   *
   * @param name {@code bucket}, {@code truncate}, {@code year}, {@code month}, {@code day} or
   *     {@code hour}
   * @param argument the number of buckets or the width, and 0 for the others
   */
  public record Transform(String name, int argument) implements Serializable {
    /** As Iceberg's metadata has it, such as {@code bucket[16]}. */
    @Override
    public String toString() {
      return argument == 0 ? name : name + "[" + argument + "]";
    }
  }

  /** With nulls first, as in Iceberg and Spark. */
  public static SortKey ascending(KeyName column) {
    return new SortKey(column, null, false, true);
  }

  @Override
  public String toString() {
    String term = column.toString();
    if (transform != null) {
      String argument = transform.argument == 0 ? "" : transform.argument + ", ";
      term = transform.name + "(" + argument + term + ")";
    }
    String nulls = nullsFirst != descending ? "" : nullsFirst ? " nulls first" : " nulls last";
    return term + (descending ? " desc" : "") + nulls;
  }
}
