package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.format.meta.Compression;
import java.io.Serializable;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;

/**
 * A change that is made to each file on its own. The new file keeps the old one's rows, row groups,
 * order and codec, and the marks in its name that tell of those.
 */
public sealed interface FileEdit extends Serializable {
  /** No change but that to the table's schema and write properties. */
  record Renew() implements FileEdit {}

  /** Another codec, which later compactions keep. */
  record Cool(Compression compression) implements FileEdit {}

  /**
   * Nulls for some fields.
   *
   * @param where unbound, with columns spelled as in the schema
   */
  record Expire(Set<Integer> fieldIds, Expression where) implements FileEdit {
    /** A filter for the files that may hold a matching row. */
    public Expression files(Schema schema) {
      return withoutUuids(Expressions.rewriteNot(where), schema);
    }

    /** Iceberg's Java code misreads the bounds of UUIDs, and would skip files that match. */
    private static Expression withoutUuids(Expression filter, Schema schema) {
      if (filter instanceof And and) {
        return Expressions.and(withoutUuids(and.left(), schema), withoutUuids(and.right(), schema));
      }
      if (filter instanceof Or or) {
        return Expressions.or(withoutUuids(or.left(), schema), withoutUuids(or.right(), schema));
      }
      return filter instanceof UnboundPredicate<?> test
              && schema.findType(test.ref().name()).typeId() == Type.TypeID.UUID
          ? Expressions.alwaysTrue()
          : filter;
    }
  }
}
