package dev.dovetail.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.ProgressListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderComparisonTest {
  private static final String ROWS =
      "select range id, 'name' || range as name, range(range % 3) tags from range(100)";

  @TempDir Path folder;
  private Samples samples;

  @BeforeEach
  void writeA() throws IOException {
    samples = new Samples(folder);
    samples.query("a/day=1/0", ROWS + " where id < 60");
    samples.query("a/day=1/1", ROWS + " where id >= 60");
  }

  private FolderComparison.Builder builder() {
    return FolderComparison.builder(folder.resolve("a"), folder.resolve("b"));
  }

  private static Comparison run(FolderComparison.Builder builder) throws IOException {
    return builder.plan().execute(ProgressListener.NONE);
  }

  private Difference differenceFrom(String select) throws IOException {
    samples.query("b/day=1/all", select);
    Comparison comparison = run(builder());
    assertThat(comparison.sameRows()).isFalse();
    assertThat(comparison.folders().get(0).relative()).hasToString("day=1");
    return comparison.folders().get(0).difference();
  }

  @Test
  void acceptsRowsSplitDifferently() throws IOException {
    samples.query("b/day=1/0", ROWS + " where id < 7");
    samples.query("b/day=1/1", ROWS + " where false");
    samples.query("b/day=1/2", ROWS + " where id >= 7");
    assertThat(run(builder())).matches(Comparison::sameRows).matches(Comparison::sameOrder);
  }

  @Test
  void acceptsRowsAndColumnsInAnotherOrder() throws IOException {
    samples.query("b/day=1/all", "select tags, name, id from (" + ROWS + ") order by hash(id)");
    assertThat(run(builder())).matches(Comparison::sameRows).matches(result -> !result.sameOrder());
  }

  @Test
  void namesTheValueThatChangedWhereOrderIsKept() throws IOException {
    Difference difference =
        differenceFrom("select * replace (if(id = 70, 'other', name) as name) from (" + ROWS + ")");
    assertThat(difference.column()).isEqualTo("name");
    assertThat(difference.row()).isEqualTo(70);
    assertThat(difference.file()).endsWith("all.parquet");
    assertThat(difference.description()).contains("'other'", "'name70' in row 10 of");
  }

  @Test
  void namesTheRowThatChangedAmongMovedRows() throws IOException {
    Difference difference =
        differenceFrom(
            "select * replace (if(id = 70, -1, id) as id) from (" + ROWS + ") order by name desc");
    assertThat(difference.column()).isEqualTo("id");
    assertThat(difference.description())
        .containsPattern(
            "row 10 of \\S+/1.parquet is not in B|row 31 of \\S+/all.parquet is not in A");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "id desc"})
  void noticesValuesSwappedBetweenRows(String order) throws IOException {
    Difference difference =
        differenceFrom(
            "select * replace (if(id in (3, 4), 'name' || (7 - id), name) as name) from ("
                + ROWS
                + ") order by "
                + order);
    assertThat(difference.description())
        .containsAnyOf("'name4' in row 3", "they are in other rows");
  }

  @Test
  void namesALostRow() throws IOException {
    assertThat(differenceFrom(ROWS + " where id <> 65").description())
        .contains("A has 100 rows and B has 99", "row 5 of", "1.parquet is not in B");
  }

  @Test
  void countsCopiesOfARow() throws IOException {
    assertThat(
            differenceFrom(
                    ROWS
                        + " union all "
                        + ROWS
                        + " where id = 5 union all "
                        + ROWS
                        + " where id = 5")
                .description())
        .contains("1 copies in A and 3 in B");
  }

  @Test
  void rowsMustStayInTheirFolder() throws IOException {
    samples.query("b/day=2/all", ROWS);
    assertThat(run(builder()).folders()).hasSize(2).allMatch(each -> each.difference() != null);
  }

  @Test
  void allowsForTheChangesThatWereAskedForAmongMovedRows() throws IOException {
    samples.query("a/day=1/2", "select -1::int id, [{x: 1, y: 2}] more");
    samples.query(
        "b/day=1/all",
        "select id, name from ("
            + ROWS
            + ") union all by name select -1 id, [{x: 1}] more order by id");
    List<String> dropped = List.of("`tags`", "more.y");
    assertThat(run(builder().dropColumns(dropped).mergeSchemas(true)).sameRows()).isTrue();
    assertThat(run(builder().dropColumns(dropped)).sameRows()).isFalse();
    assertThat(run(builder().mergeSchemas(true)).sameRows()).isFalse();
    assertThatThrownBy(() -> run(builder().dropColumns(List.of("typo"))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("typo");
  }

  @Test
  void aValueKeepsItsTypeWhenFilesOfSeveralTypesMove() throws IOException {
    samples.query("b/day=1/all", ROWS);
    samples.query("a/mixed/0", "select 1::int v");
    samples.query("a/mixed/1", "select date '1970-01-03' v");
    samples.query("b/mixed/0", "select date '1970-01-03' v");
    samples.query("b/mixed/1", "select 1::int v");
    assertThat(run(builder()).sameRows()).isTrue();
    samples.query("b/mixed/0", "select date '1970-01-02' v");
    samples.query("b/mixed/1", "select 2::int v");
    assertThat(run(builder()).sameRows()).isFalse();
  }

  @Test
  void anUnreadableFileNeedsAnExactCopy() throws IOException {
    samples.query("b/day=1/all", ROWS);
    Files.writeString(folder.resolve("a/day=1/secret.parquet"), "PARE ciphertext PARE");
    assertThatThrownBy(() -> run(builder()))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("secret.parquet");
    Files.writeString(folder.resolve("b/day=1/secret.parquet"), "PARE ciphertexT PARE");
    assertThatThrownBy(() -> run(builder()))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("secret.parquet");
    Files.writeString(folder.resolve("b/day=1/secret.parquet"), "PARE ciphertext PARE");
    Comparison comparison = run(builder());
    assertThat(comparison.sameRows()).isTrue();
    assertThat(comparison.folders().get(0).identicalFiles()).hasSize(1);
  }

  @Test
  void twoEmptyFoldersAreNotCalledTheSame() throws IOException {
    Path empty = Files.createDirectory(folder.resolve("empty"));
    assertThatThrownBy(() -> FolderComparison.builder(empty, empty).plan())
        .isInstanceOf(IllegalArgumentException.class);
  }
}
