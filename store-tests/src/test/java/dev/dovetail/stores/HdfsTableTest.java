package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsTableTest {
  @Test
  void aPathTableIsInspectedAndCompacted() throws Exception {
    String folder = HdfsServer.shared().newFolder();
    Table table =
        Tables.fill(new HadoopTables(new Configuration()).create(Tables.SCHEMA, folder), 5, 20, 1);

    assertThat(Run.of("inspect", "--table", folder).succeeds().out()).contains("small files (5");
    Tables.assertCompacts(table, () -> Run.of("compact", "--table", folder, "--verify"));
  }

  @Test
  void aHadoopCatalogsTableIsCompacted() throws Exception {
    String warehouse = HdfsServer.shared().newFolder();
    try (HadoopCatalog catalog = new HadoopCatalog(new Configuration(), warehouse)) {
      Table table = Tables.fill(catalog.createTable(Tables.NAME, Tables.SCHEMA), 5, 20, 1);
      List<String> flags = Run.flags(Map.of("type", "hadoop", "warehouse", warehouse));

      Run run = Tables.assertCompacts(table, () -> Run.of("compact", "--table", "db.t", flags));

      assertThat(run.out()).contains("Catalog: default (hadoop, " + warehouse + ")");
    }
  }

  @Test
  void aCatalogsTableIsCompactedByNameButNotByFolder(@TempDir Path local) throws Exception {
    Path database = local.resolve("catalog.db");
    try (JdbcCatalog catalog =
        Tables.sqlite(database, Map.of("warehouse", HdfsServer.shared().newFolder()))) {
      Table table = Tables.fill(catalog.createTable(Tables.NAME, Tables.SCHEMA), 5, 20, 1);
      List<String> flags = Run.flags(Map.of("uri", "sqlite:///" + database));

      Run.of("compact", "--table", table.location()).fails("a catalog manages this table");
      Tables.assertCompacts(table, () -> Run.of("compact", "--table", "db.t", flags));
    }
  }
}
