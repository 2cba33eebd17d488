package dev.dovetail.engine.folder.internal.schema;

import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import org.jspecify.annotations.Nullable;

/** The type that holds every value of two leaves exactly. */
public final class Widening {
  private Widening() {}

  /** Returns a leaf of that type, or null if there is none. */
  static Field.@Nullable Leaf of(Field.Leaf a, Field.Leaf b) {
    if (a.logicalType().equals(b.logicalType())
        && a.type() == b.type()
        && a.length() == b.length()) {
      return a;
    }
    if (a.logicalType() instanceof LogicalType.Decimal left
        && b.logicalType() instanceof LogicalType.Decimal right) {
      if (left.scale() != right.scale()) {
        return null;
      }
      return left.precision() >= right.precision() ? a : b;
    }
    if (isFloat(a) && isFloat(b)) {
      return a.type() == PhysicalType.DOUBLE ? a : b;
    }
    LogicalType.Int left = integer(a);
    LogicalType.Int right = integer(b);
    if (left == null || right == null) {
      return null;
    }
    boolean signed = left.signed() || right.signed();
    int bits = Math.max(bitsAs(left, signed), bitsAs(right, signed));
    if (bits > Long.SIZE) {
      return null;
    }
    LogicalType type =
        signed && bits >= Integer.SIZE
            ? LogicalType.Simple.NONE
            : new LogicalType.Int(bits, signed);
    return new Field.Leaf(
        a.name(),
        a.repetition(),
        type,
        a.id(),
        bits == Long.SIZE ? PhysicalType.INT64 : PhysicalType.INT32,
        0);
  }

  /** The width and sign of a plain or annotated integer; null for any other leaf. */
  public static LogicalType.@Nullable Int integer(Field.Leaf leaf) {
    if (leaf.logicalType() != LogicalType.Simple.NONE) {
      return leaf.logicalType() instanceof LogicalType.Int annotated ? annotated : null;
    }
    return switch (leaf.type()) {
      case INT32 -> new LogicalType.Int(Integer.SIZE, true);
      case INT64 -> new LogicalType.Int(Long.SIZE, true);
      default -> null;
    };
  }

  private static int bitsAs(LogicalType.Int type, boolean signed) {
    return signed && !type.signed() ? 2 * type.bits() : type.bits();
  }

  private static boolean isFloat(Field.Leaf leaf) {
    return leaf.logicalType() == LogicalType.Simple.NONE
        && (leaf.type() == PhysicalType.FLOAT || leaf.type() == PhysicalType.DOUBLE);
  }
}
