package dev.dovetail.format.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of a schema. */
public sealed interface Field {
  String name();

  Repetition repetition();

  LogicalType logicalType();

  @Nullable Integer id();

  record Group(
      String name,
      Repetition repetition,
      LogicalType logicalType,
      @Nullable Integer id,
      List<Field> children)
      implements Field {
    public Group {
      children = List.copyOf(children);
    }
  }

  /** The length is that of a {@code FIXED_LEN_BYTE_ARRAY}, and 0 for every other type. */
  record Leaf(
      String name,
      Repetition repetition,
      LogicalType logicalType,
      @Nullable Integer id,
      PhysicalType type,
      int length)
      implements Field {}
}
