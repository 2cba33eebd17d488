package dev.dovetail.iceberg.internal.filter;

import dev.dovetail.engine.filter.Condition;
import dev.dovetail.engine.filter.FieldName;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionVisitors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.expressions.UnboundTransform;
import org.apache.iceberg.types.Types;

/**
 * Turns a SQL predicate into an Iceberg expression that matches exactly the same rows. Iceberg's
 * own comparisons order null first and tell -0.0 from 0.0, and its literals do not round.
 */
public final class Filters {
  private Filters() {}

  /**
   * The result names columns as the schema spells them. It must not be negated: where a predicate
   * is unknown, so is its opposite.
   *
   * @throws IllegalArgumentException if a column is unknown, or a constant is not of its type
   */
  public static Expression bind(Condition condition, Schema schema, boolean caseSensitive) {
    if (condition instanceof Condition.Constant constant) {
      return constant.value() ? Expressions.alwaysTrue() : Expressions.alwaysFalse();
    }
    if (condition instanceof Condition.And and) {
      return join(and.parts(), part -> bind(part, schema, caseSensitive), Expressions::and);
    }
    if (condition instanceof Condition.Or or) {
      return join(or.parts(), part -> bind(part, schema, caseSensitive), Expressions::or);
    }
    Condition.Test test = (Condition.Test) condition;
    Types.NestedField field = field(test.column(), schema, caseSensitive);
    try {
      return bind(test, new FilterColumn(schema.findColumnName(field.fieldId()), field.type()));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the filter's column " + test.column() + " is " + field.type() + ": " + e.getMessage(),
          e);
    }
  }

  /** The same filter with its columns as the schema spells them, so that any scan can bind it. */
  public static Expression respell(Expression filter, Schema schema, boolean caseSensitive) {
    try {
      Expression spelled =
          caseSensitive ? filter : ExpressionVisitors.visit(filter, new Respelling(schema));
      Expression unused = Binder.bind(schema.asStruct(), spelled, true);
      return spelled;
    } catch (ValidationException e) {
      throw new IllegalArgumentException("the filter does not fit the table: " + e.getMessage(), e);
    }
  }

  /** Finds a column, or a field of structs. */
  public static Types.NestedField field(FieldName name, Schema schema, boolean caseSensitive) {
    return name.resolve(
        schema.columns(),
        Types.NestedField::name,
        parent -> parent.type().isStructType() ? parent.type().asStructType().fields() : List.of(),
        caseSensitive);
  }

  private static Expression bind(Condition.Test test, FilterColumn column) {
    if (test instanceof Condition.Comparison comparison) {
      return column.compare(comparison.operator(), comparison.value());
    }
    if (test instanceof Condition.In in) {
      return column.in(in.values(), in.negated());
    }
    if (test instanceof Condition.StartsWith like) {
      return column.startsWith(like.prefix(), like.negated());
    }
    return ((Condition.IsNull) test).negated()
        ? Expressions.notNull(column.name())
        : Expressions.isNull(column.name());
  }

  /** As a balanced tree, since Iceberg walks expressions by recursion. */
  private static Expression join(
      List<Condition> parts,
      Function<Condition, Expression> bind,
      BinaryOperator<Expression> operator) {
    int half = parts.size() / 2;
    return half == 0
        ? bind.apply(parts.get(0))
        : operator.apply(
            join(parts.subList(0, half), bind, operator),
            join(parts.subList(half, parts.size()), bind, operator));
  }

  private static final class Respelling extends ExpressionVisitors.ExpressionVisitor<Expression> {
    private final Schema schema;

    Respelling(Schema schema) {
      this.schema = schema;
    }

    @Override
    public Expression alwaysTrue() {
      return Expressions.alwaysTrue();
    }

    @Override
    public Expression alwaysFalse() {
      return Expressions.alwaysFalse();
    }

    @Override
    public Expression not(Expression child) {
      return Expressions.not(child);
    }

    @Override
    public Expression and(Expression left, Expression right) {
      return Expressions.and(left, right);
    }

    @Override
    public Expression or(Expression left, Expression right) {
      return Expressions.or(left, right);
    }

    @Override
    public <T> Expression predicate(UnboundPredicate<T> test) {
      String name = test.ref().name();
      Types.NestedField field =
          schema.findField(name) == null ? schema.caseInsensitiveFindField(name) : null;
      if (field == null) {
        return test;
      }
      String exact = schema.findColumnName(field.fieldId());
      UnboundTerm<T> term =
          test.term() instanceof UnboundTransform<?, T> transform
              ? Expressions.transform(exact, transform.transform())
              : Expressions.ref(exact);
      return test.literals() == null
          ? Expressions.predicate(test.op(), term)
          : Expressions.predicate(test.op(), term, values(test));
    }

    /** Iceberg takes literals in place of their values, which keeps a timestamp's unit. */
    @SuppressWarnings("unchecked")
    private static <T> List<T> values(UnboundPredicate<T> test) {
      return (List<T>) test.literals();
    }
  }
}
