package dev.dovetail.iceberg.policy;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.DateTimeUtil;

/** The date or timestamp by which a table's rows are old. One without a zone is taken as UTC. */
public record AgeColumn(int fieldId, String name, Type type) {
  static AgeColumn of(Schema schema, int fieldId) {
    if (schema.findField(fieldId) == null) {
      throw new IllegalArgumentException("the table has no such column");
    }
    String name = schema.findColumnName(fieldId);
    if (!fits(schema, fieldId)) {
      throw new IllegalArgumentException(
          name + " is no date or timestamp, or it lies in a list or map");
    }
    return new AgeColumn(fieldId, name, schema.findType(fieldId));
  }

  public static boolean fits(Schema schema, int fieldId) {
    return schema.accessorForField(fieldId) != null
        && switch (schema.findType(fieldId).typeId()) {
          case DATE, TIMESTAMP, TIMESTAMP_NANO -> true;
          default -> false;
        };
  }

  /**
   * The rows from before a time. A date counts once its whole day has passed; a null never does.
   */
  public Expression before(Instant time) {
    return Expressions.and(Expressions.notNull(name), compare(Expression.Operation.LT, time));
  }

  /** The rows that have an age, but are not from {@link #before} that time. */
  public Expression since(Instant time) {
    return compare(Expression.Operation.GT_EQ, time);
  }

  private Expression compare(Expression.Operation operation, Instant time) {
    return type.typeId() == Type.TypeID.DATE
        ? Expressions.predicate(
            operation, name, (int) LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay())
        : Expressions.predicate(
            operation, name, Expressions.micros(DateTimeUtil.microsFromInstant(time)));
  }
}
