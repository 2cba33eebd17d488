package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dovetail.bench.peer.DuckDb;
import dev.dovetail.format.order.RowOrder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutsTest {
  @TempDir Path folder;

  @Test
  void tellsASortedColumnFromAScatteredOne() throws SQLException {
    Path file = folder.resolve("a.parquet");
    try (DuckDb db = new DuckDb(1)) {
      db.execute(
          "COPY (SELECT range AS a, range * 7919 % 100 AS b FROM range(8192)) TO "
              + DuckDb.literal(file)
              + " (ROW_GROUP_SIZE 2048)");
      Layouts layout = new Layouts(db, List.of(file));

      assertThat(layout.fault(RowOrder.parse("a"))).isEmpty();
      assertThat(layout.fault(RowOrder.parse("b"))).isPresent();
      assertThat(layout.fault(RowOrder.parse("hilbert(a, b)"))).isPresent();
      assertThat(layout.rowGroups()).isEqualTo(4);
      assertThat(layout.shareRead("a")).isCloseTo(0.25, within(1e-9));
      assertThat(layout.shareRead("b")).isCloseTo(1, within(1e-9));
    }
  }
}
