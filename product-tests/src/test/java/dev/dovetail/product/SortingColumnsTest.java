package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.SortingColumn;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A row group's claim that its rows are sorted. */
class SortingColumnsTest extends CompactionTest {
  @BeforeEach
  void addTwoSortedFiles() throws IOException {
    Path file =
        add(
            Table.flat(
                "required int32 a; required int32 b; required int32 c; required int32 d;",
                100,
                (row, column) -> List.of(7, row / 50, -row / 10, row).get(column)));
    FileLayout.editFooter(
        file,
        footer ->
            footer
                .row_groups
                .get(0)
                .setSorting_columns(
                    List.of(
                        new SortingColumn(1, false, true),
                        new SortingColumn(2, true, false),
                        new SortingColumn(3, false, true))));
    repeatLast();
  }

  @Test
  void aCopyKeepsItRenumbered() throws IOException {
    assertThat(afterDropping("a"))
        .containsExactly(
            new SortingColumn(0, false, true),
            new SortingColumn(1, true, false),
            new SortingColumn(2, false, true));
  }

  @Test
  void itEndsAtTheFirstDroppedKey() throws IOException {
    assertThat(afterDropping("c")).containsExactly(new SortingColumn(1, false, true));
    assertThat(afterDropping("b")).isNullOrEmpty();
  }

  @Test
  void aMergeDropsIt() throws IOException {
    assertThat(assertKeepsRows(Route.MERGE).footer().row_groups)
        .singleElement()
        .matches(group -> group.getSorting_columnsSize() == 0);
  }

  private List<SortingColumn> afterDropping(String column) throws IOException {
    return compact(Route.COPY, job -> job.dropColumns(List.of(column)))
        .footer()
        .row_groups
        .get(0)
        .sorting_columns;
  }
}
