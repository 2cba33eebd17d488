package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.appendFiles;
import static dev.dovetail.iceberg.Fixtures.deletePosition;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Repeats a compaction with a fault at its first call to the store, then at its second, and so on.
 */
class TableFaultSweepTest {
  private final FaultyTable store = new FaultyTable();

  @ParameterizedTest(name = "{0} fails, and after it {1}")
  @CsvSource({
    "open|read|end of file|short read|close, nothing",
    "create|write|finish|delete|refresh|commit|reply, nothing",
    "create|write, create|write",
    "commit|reply, refresh"
  })
  void theTableIsOldOrNewAndTheOutcomeSaysWhich(String first, String lasting) throws IOException {
    Table table = store.table();
    appendFiles(table, 0, 5, 10);
    deletePosition(table, files(table).get(0), 3);
    List<String> rows = rows(table);
    TableMetadata old = store.current();
    Set<String> oldFiles = store.files();

    for (int n = 0; ; n++) {
      AtomicInteger callsLeft = new AtomicInteger(n);
      AtomicReference<String> struck = new AtomicReference<>();
      store.failWhen(
          call ->
              struck.get() != null
                  ? call.matches(lasting)
                  : call.matches(first)
                      && callsLeft.getAndDecrement() == 0
                      && struck.compareAndSet(null, call));
      Throwable failure =
          catchThrowable(
              () ->
                  assertThat(TableCompaction.builder(table).build().plan().execute().failures())
                      .isEmpty());
      store.failWhen(call -> false);

      String fault = struck + " at call " + n + " ended in " + failure;
      assertThat(rows(table)).as(fault).isEqualTo(rows);
      assertThat(store.openStreams()).as(fault).isZero();
      if (failure == null) {
        assertThat(files(table)).as(fault).hasSize(1);
      } else if (failure instanceof CommitUnknownException) {
        assertThat(struck.get()).as(fault).matches("commit|reply");
      } else {
        assertThat(failure).as(fault).isInstanceOf(IOException.class);
        assertThat(store.current()).as(fault).isSameAs(old);
        assertThat(store.files()).as(fault).isEqualTo(oldFiles);
      }
      if (struck.get() == null) {
        assertThat(failure).isNull();
        assertThat(n).isGreaterThan(1);
        return;
      }
      store.reset(old, oldFiles);
    }
  }
}
