package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.engine.EngineOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each wrong rewrite is committed by hand, as Iceberg's commit does not look at the rows. */
class SnapshotComparisonTest {
  @TempDir Path folder;

  @Test
  void theNewestRewriteIsComparedAndUntouchedFilesAreNotRead() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    deleteEqual(table, 12);
    long rewrite = compact(table).snapshotIds().get(0);
    appendFiles(table, 50, 1, 10);

    SnapshotComparison.Result same = compare(table);
    SnapshotComparison.Result append =
        SnapshotComparison.builder(table)
            .snapshot(table.currentSnapshot().snapshotId())
            .plan()
            .execute();

    assertThat(same)
        .isEqualTo(
            new SnapshotComparison.Result(
                rewrite, table.snapshot(rewrite).parentId(), 5, 1, 49, 49, null));
    assertThat(append.difference()).isEqualTo("there are 10 rows instead of 0");
  }

  @ParameterizedTest
  @CsvSource({
    "reversed,",
    "lost,there are 9 rows instead of 10",
    "doubled,the values of id",
    "changed,the values of name differ",
    "swapped,values have moved between rows"
  })
  void orderDoesNotCountButEveryValueDoes(String change, String difference) throws IOException {
    Table table = table(folder, SIMPLE).create();
    appendFiles(table, 0, 1, 10);
    List<Record> rows = simpleRows(table, 0, 10);
    switch (change) {
      case "reversed" -> Collections.reverse(rows);
      case "lost" -> rows.remove(3);
      case "doubled" -> rows.set(3, rows.get(4));
      case "changed" -> rows.get(0).set(1, "");
      default -> {
        rows.get(1).set(0, 2L);
        rows.get(2).set(0, 1L);
      }
    }
    replaceAll(table, write(table, rows));

    if (difference == null) {
      assertThat(compare(table).sameRows()).isTrue();
    } else {
      assertThat(compare(table).difference()).startsWith(difference);
    }
  }

  @Test
  void theSignOfZeroCountsInsideAList() throws IOException {
    Schema schema =
        new Schema(optional(1, "values", Types.ListType.ofOptional(2, Types.DoubleType.get())));
    Table table = table(folder, schema).create();
    append(
        table, List.of(write(table, List.of(DeleteFiles.row(schema, List.of(Double.NaN, 0.0))))));
    replaceAll(table, write(table, List.of(DeleteFiles.row(schema, List.of(Double.NaN, -0.0)))));

    assertThat(compare(table).sameRows()).isFalse();
  }

  @Test
  void renumberedRowsAreADifference() throws IOException {
    Table table = table(folder, SIMPLE).withProperty("format-version", "3").create();
    appendFiles(table, 0, 1, 10);
    replaceAll(table, write(table, simpleRows(table, 0, 10)));

    assertThat(compare(table).difference()).contains("_row_id");
  }

  @Test
  void rowsInTheWrongPartitionAreADifference() throws IOException {
    Table table =
        table(folder, SIMPLE)
            .withPartitionSpec(PartitionSpec.builderFor(SIMPLE).truncate("id", 10).build())
            .create();
    appendFiles(table, 0, 2, 10);
    List<Record> rows = simpleRows(table, 0, 10);
    rows.addAll(simpleRows(table, 10, 10));
    replaceAll(table, write(table, rows));

    assertThat(compare(table).difference()).contains("wrong partition");
  }

  @Test
  void rowsThatADroppedDeleteFileBringsBackAreADifference() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    DeleteFile deletes =
        DeleteFiles.positions(table, FileFormat.PARQUET, files(table).subList(0, 1), 3);
    DeleteFiles.commit(table, List.of(deletes));
    table.newRewrite().deleteFile(deletes).commit();

    assertThat(compare(table).difference()).isEqualTo("there are 10 rows instead of 9");
  }

  @Test
  void equalityDeletesThatDoNotFitTogetherAreAppliedInPasses() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    Schema key = table.schema().select("id");
    for (long first : new long[] {-1495, 20, 45}) {
      DeleteFiles.deleteKeys(
          table,
          LongStream.range(first, first + 1500)
              .filter(id -> id % 2 == 0)
              .mapToObj(id -> DeleteFiles.row(key, id))
              .toList());
    }
    compact(table);

    SnapshotComparison.Result result =
        SnapshotComparison.builder(table)
            .engine(EngineOptions.defaults().withMemory(1 << 20))
            .plan()
            .execute();

    assertThat(result.sameRows()).isTrue();
    assertThat(result.rowsBefore()).isEqualTo(32);
  }

  @Test
  void aSnapshotThatCannotBeComparedIsAUsageError() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    long first = table.currentSnapshot().snapshotId();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> compare(table))
        .withMessageContaining("no rewrite");
    assertThatIllegalArgumentException()
        .isThrownBy(SnapshotComparison.builder(table).snapshot(first)::plan)
        .withMessageContaining("no parent");
    compact(table);
    table.expireSnapshots().expireSnapshotId(first).commit();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compare(table))
        .withMessageContaining("expired");
  }

  private static void replaceAll(Table table, DataFile replacement) throws IOException {
    RewriteFiles rewrite = table.newRewrite();
    files(table).forEach(rewrite::deleteFile);
    rewrite.addFile(replacement).commit();
  }

  private static SnapshotComparison.Result compare(Table table) throws IOException {
    return SnapshotComparison.builder(table).plan().execute();
  }
}
