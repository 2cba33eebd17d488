package dev.dovetail.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.format.order.RowOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a sort finds its order, and what it refuses before it starts. */
class SortArgumentsTest {
  @TempDir Path folder;

  private static String orderOf(TableCompaction.Builder job) throws IOException {
    return job.build().plan().order().map(RowOrder::toString).orElse("none");
  }

  @Test
  void anOrderComesFromTheArgumentsThenThePolicyThenTheTable() throws IOException {
    Table table = Points.table(folder).create();
    TableCompaction.Builder sort = TableCompaction.builder(table).strategy("SORT");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> orderOf(sort))
        .withMessageContaining("no sort order and no dovetail.sort-order policy");

    table.replaceSortOrder().desc(Expressions.bucket("id", 8)).asc("x").commit();
    assertThat(orderOf(sort)).isEqualTo("bucket(8, id) desc, x");
    table.updateProperties().set(SortPolicy.KEY, "zorder(X, #3)").commit();
    assertThat(orderOf(sort)).isEqualTo("zorder(x, y)");
    assertThat(orderOf(sort.sortOrder("Kind nulls last"))).isEqualTo("kind nulls last");
    assertThat(orderOf(TableCompaction.builder(table))).isEqualTo("none");
  }

  @Test
  void aStoredPolicyFollowsARenameAndNotAReusedName() throws IOException {
    Table table = Points.table(folder).create();
    String stored = SortPolicy.toStored(table, "hilbert(x, y)");
    table.updateProperties().set(SortPolicy.KEY, stored).commit();
    table.updateSchema().renameColumn("x", "old x").commit();
    table.updateSchema().addColumn("x", Types.IntegerType.get()).commit();

    assertThat(stored).isEqualTo("hilbert(#2,#3)");
    assertThat(SortPolicy.toNames(table, stored)).isEqualTo("hilbert(`old x`, y)");

    table.updateSchema().deleteColumn("y").commit();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> orderOf(TableCompaction.builder(table).strategy("sort")))
        .withMessageContainingAll(SortPolicy.KEY, "no column with the id 3");
    assertThat(orderOf(TableCompaction.builder(table))).isEqualTo("none");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nothing | there is no column nothing",
        "hilbert(int, nothing) | there is no column nothing",
        "#99 | no column with the id 99",
        "point | the type struct has no order",
        "tags | the type list has no order",
        "tags.element | only the fields of a struct",
        "days(string) | the transform day does not apply to string",
        "bucket(4, double) | does not apply to double",
        "int, zorder(long, date) | cannot be mixed"
      })
  void anOrderThatDoesNotFitIsRefusedEvenOnAnEmptyTable(String order, String message) {
    Table table = Fixtures.table(folder, AllTypes.SCHEMA).create();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> orderOf(Points.sort(table, order)))
        .withMessageContaining(message);
  }

  @Test
  void theIdOfAListsElementIsRefused() {
    Table table = Fixtures.table(folder, AllTypes.SCHEMA).create();
    int element = table.schema().findField("tags.element").fieldId();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> orderOf(Points.sort(table, "#" + element)))
        .withMessageContaining("it lies in a list or map");
  }

  @Test
  void strategiesAreThoseOfTheProcedure() {
    Table table = Points.table(folder).create();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> TableCompaction.builder(table).strategy("zorder"))
        .withMessageContaining("use binpack or sort");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Points.sort(table, "x").strategy("binpack"))
        .withMessageContaining("binpack takes no sort order");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> orderOf(Points.sort(table, "X").caseSensitive(true)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> orderOf(TableCompaction.builder(table).sortOrder(SortOrder.unsorted())));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x | compression-factor | 0.5 | 0",
        "x | max-overlap-depth | 1 | 0",
        "x | select-by-overlap | FALSE | no",
        "hilbert(x, y) | shuffle-partitions-per-file | 4 | -1",
        "zorder(x, y) | var-length-contribution | 16 | 0",
        "zorder(x, y) | max-output-size | 64 | many"
      })
  void sortOptionsAreCheckedAndBelongToASort(String order, String key, String good, String bad)
      throws IOException {
    Table table = Points.table(folder).create();

    assertThat(orderOf(Points.sort(table, order).option(key, good))).isEqualTo(order);
    for (TableCompaction.Builder wrong :
        List.of(
            Points.sort(table, order).option(key, bad),
            TableCompaction.builder(table).option(key, good))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> orderOf(wrong))
          .withMessageContaining(key);
    }
  }

  @Test
  void theOptionsOfZOrderAreNotHilberts() {
    Table table = Points.table(folder).create();

    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> orderOf(Points.sort(table, "hilbert(x, y)").option("max-output-size", "8")))
        .withMessageContaining("belongs to another");
  }

  @Test
  void aCurveLeavesOutIdentityPartitionColumns() throws IOException {
    PartitionSpec byKind = PartitionSpec.builderFor(Points.SCHEMA).identity("kind").build();
    Table table = Points.table(folder).withPartitionSpec(byKind).create();

    assertThat(orderOf(Points.sort(table, "hilbert(x, kind, y)"))).isEqualTo("hilbert(x, y)");
    assertThat(orderOf(Points.sort(table, "zorder(kind, y)"))).isEqualTo("y");
    assertThat(Points.run(Points.sort(table, "zorder(kind, y)")).warnings())
        .containsExactly("the curve leaves out kind, which has one value in each partition");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> orderOf(Points.sort(table, "zorder(kind)")))
        .withMessageContaining("partitioned by every column");
  }
}
