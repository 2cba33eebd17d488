package dev.dovetail.scans;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Not;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.metrics.ScanReport;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** As much of a report as waits for the log. Its filter names columns, which the table resolves. */
record ReportedScan(
    String table, Instant time, String engine, long snapshotId, int[] projected, Set<Test> tests) {

  /** One predicate of a filter, without its values. */
  record Test(String column, Expression.Operation operation) {}

  static ReportedScan of(ScanReport report, ScanPurpose purpose) {
    Map<String, String> metadata = report.metadata();
    String engine =
        metadata.getOrDefault(EnvironmentContext.ENGINE_NAME, "java")
            + " "
            + metadata.getOrDefault(EnvironmentContext.ENGINE_VERSION, "");
    List<Integer> projected = purpose == ScanPurpose.ROWS ? report.projectedFieldIds() : List.of();
    return new ReportedScan(
        report.tableName(),
        Instant.now(),
        engine.strip(),
        report.snapshotId(),
        projected.stream().mapToInt(Integer::intValue).toArray(),
        tests(report.filter()));
  }

  private static Set<Test> tests(Expression filter) {
    Set<Test> tests = new HashSet<>();
    Deque<Expression> left = new ArrayDeque<>(List.of(filter));
    while (!left.isEmpty()) {
      Expression next = left.pop();
      if (next instanceof And and) {
        Collections.addAll(left, and.left(), and.right());
      } else if (next instanceof Or or) {
        Collections.addAll(left, or.left(), or.right());
      } else if (next instanceof Not not) {
        left.add(not.child().negate());
      } else if (next instanceof UnboundPredicate<?> predicate) {
        tests.add(new Test(predicate.ref().name(), predicate.op()));
      }
    }
    return tests;
  }

  LoggedScan resolve(Table source, long missedBefore) {
    Set<Integer> read = Arrays.stream(projected).boxed().collect(Collectors.toSet());
    Set<Integer> filtered = new TreeSet<>();
    Set<Integer> equality = new TreeSet<>();
    Set<Integer> range = new TreeSet<>();
    for (Test test : tests) {
      Integer id = fieldId(source, test.column, read);
      if (id != null) {
        filtered.add(id);
        switch (test.operation) {
          case EQ, IN -> equality.add(id);
          case LT, LT_EQ, GT, GT_EQ, STARTS_WITH -> range.add(id);
          default -> {}
        }
      }
    }
    return new LoggedScan(time, engine, snapshotId, read, filtered, equality, range, missedBefore);
  }

  /** A scan of an old snapshot uses the names of its day. The field that was read is the one. */
  private @Nullable Integer fieldId(Table source, String name, Set<Integer> read) {
    List<Schema> schemas = new ArrayList<>(List.of(source.schema()));
    Snapshot snapshot = source.snapshot(snapshotId);
    if (snapshot != null && snapshot.schemaId() != null) {
      schemas.add(source.schemas().getOrDefault(snapshot.schemaId(), source.schema()));
    }
    List<Integer> ids = new ArrayList<>();
    for (Schema schema : schemas) {
      Types.NestedField exact = schema.findField(name);
      Types.NestedField field = exact != null ? exact : schema.caseInsensitiveFindField(name);
      if (field != null) {
        ids.add(field.fieldId());
      }
    }
    return ids.stream().filter(read::contains).findFirst().or(ids.stream()::findFirst).orElse(null);
  }
}
