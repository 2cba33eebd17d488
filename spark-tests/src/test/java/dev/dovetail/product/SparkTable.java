package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.SnapshotComparison;
import dev.dovetail.iceberg.TableCompaction;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** An Iceberg table that Spark writes and reads. In its SQL, {@code $t} stands for the table. */
final class SparkTable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final String name;

  /** The definition is what follows the name in {@code CREATE TABLE}. */
  SparkTable(String definition) {
    this(SharedSpark.CATALOG, definition);
  }

  SparkTable(String catalog, String definition) {
    name = catalog + ".db.t" + COUNT.incrementAndGet();
    sql("CREATE TABLE $t " + definition);
  }

  SparkTable sql(String... statements) {
    for (String statement : statements) {
      SharedSpark.SESSION.sql(statement.replace("$t", name));
    }
    return this;
  }

  /** A query's rows as sorted JSON. */
  List<String> rows(String query) {
    return SharedSpark.SESSION.sql(query.replace("$t", name)).collectAsList().stream()
        .map(Row::json)
        .sorted()
        .toList();
  }

  /** The table as it is now, for Dovetail's library. */
  Table load() {
    try {
      return Spark3Util.loadIcebergTable(SharedSpark.SESSION, name);
    } catch (ParseException | NoSuchTableException e) {
      throw new AssertionError(e);
    }
  }

  /** Rewrites every file. Each query must give rows, and the same ones afterwards. */
  CompactionResult assertCompactionKeeps(String... queries) throws IOException {
    List<List<String>> before = Stream.of(queries).map(this::rows).toList();
    assertThat(before).noneMatch(List::isEmpty);

    CompactionResult result =
        TableCompaction.builder(load())
            .option("rewrite-all", "true")
            .verify(true)
            .build()
            .plan()
            .execute();

    assertThat(result.skipped()).isEmpty();
    assertThat(result.snapshotIds()).hasSize(1);
    assertThat(Stream.of(queries).map(this::rows).toList()).isEqualTo(before);
    assertThat(SnapshotComparison.builder(load()).plan().execute().difference()).isNull();
    return result;
  }
}
