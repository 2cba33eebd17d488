package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scan log, expiry and orphan removal where files are listed by prefix and have many names. */
class GovernanceTest {
  private static final List<String> RIGHT_NOW =
      List.of("--older-than", "2999-01-01", "--force", "--apply");

  private final S3Server s3 = S3Server.shared();

  @TempDir Path folder;

  private JdbcCatalog onS3(String bucket) {
    Map<String, String> properties = s3.stockProperties();
    properties.put("warehouse", "s3://" + bucket);
    return Tables.sqlite(folder.resolve("catalog.db"), properties);
  }

  private static String orphan(Table table) {
    return Tables.write(table, 1000, 1, 0).location();
  }

  private static String appendSpelled(Table table, long firstId, UnaryOperator<String> spelling) {
    DataFile file = Tables.write(table, firstId, 5, 0);
    String location = spelling.apply(file.location());
    table
        .newAppend()
        .appendFile(DataFiles.builder(table.spec()).copy(file).withPath(location).build())
        .commit();
    return file.location();
  }

  private static boolean exists(Table table, String location) {
    return table.io().newInputFile(location).exists();
  }

  @Test
  void onS3NeitherASiblingNorAnotherSpellingIsTakenForAnOrphan() throws IOException {
    String bucket = s3.newBucket();
    try (JdbcCatalog catalog = onS3(bucket)) {
      Table table = Tables.fill(catalog.createTable(Tables.NAME, Tables.SCHEMA), 2, 5, 1);
      Table sibling =
          Tables.fill(catalog.createTable(TableIdentifier.of("db", "t_2"), Tables.SCHEMA), 2, 5, 1);
      appendSpelled(table, 100, path -> path.replace("s3:", "s3a:"));
      appendSpelled(table, 200, path -> path.replace("s3:", "s3n:"));
      appendSpelled(table, 300, path -> path.replace("/db/t/", "/mounted/t/"));
      List<String> kept = s3.keys(bucket);
      String orphan = orphan(table);
      Map<String, String> settings = s3.properties();
      settings.put("uri", "sqlite:///" + folder.resolve("catalog.db"));
      List<Object> remove = List.of("remove-orphan-files", "--table", "db.t", Run.flags(settings));

      Run.of(remove, "--apply").succeeds();
      assertThat(exists(table, orphan)).isTrue();
      assertThat(Run.of(remove, RIGHT_NOW).succeeds().out())
          .contains("Deleted 1 orphan file", "/mounted/");
      assertThat(s3.keys(bucket)).isEqualTo(kept);
      assertThat(Tables.rows(sibling)).hasSize(10);

      String live = appendSpelled(table, 400, path -> path.replace(bucket, "access-point"));
      Run.of(remove, RIGHT_NOW).fails("s3://access-point/", "--equal-authority");
      Run.of(remove, RIGHT_NOW, "--equal-authority", "access-point=" + bucket).succeeds();
      assertThat(exists(table, live)).isTrue();
    }
  }

  @Test
  void onHdfsAnotherNameForTheNameNodeStopsOrphanRemoval() throws IOException {
    String location = HdfsServer.shared().newFolder();
    String authority = URI.create(location).getAuthority();
    Table table =
        Tables.fill(new HadoopTables(new Configuration()).create(Tables.SCHEMA, location), 2, 5, 1);
    String withoutHost = appendSpelled(table, 100, path -> path.replace(authority, ""));
    String byService = appendSpelled(table, 200, path -> path.replace(authority, "nameservice"));
    String orphan = orphan(table);
    List<Object> remove = List.of("remove-orphan-files", "--table", location, RIGHT_NOW);

    Run.of(remove).fails("hdfs://nameservice/", "nothing was deleted");
    assertThat(exists(table, orphan)).isTrue();
    Run.of(remove, "--equal-authority", "nameservice=" + authority).succeeds();

    assertThat(Stream.of(withoutHost, byService, orphan).map(file -> exists(table, file)))
        .containsExactly(true, true, false);
  }

  @Test
  void aRestCatalogsTableIsLoggedExpiredAndMaintained() throws IOException {
    String bucket = s3.newBucket();
    try (JdbcCatalog backend = onS3(bucket);
        RestServer server = new RestServer(backend)) {
      Table table = Tables.fill(backend.createTable(Tables.NAME, Tables.SCHEMA), 5, 20, 1);
      table.updateProperties().set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1").commit();
      Map<String, String> properties = s3.stockProperties();
      properties.put("uri", server.uri());
      properties.put("metrics-reporter-impl", "dev.dovetail.scans.ScanReporter");
      try (RESTCatalog engine = new RESTCatalog()) {
        engine.initialize("prod", properties);
        engine.loadTable(Tables.NAME).newScan().select("id").planFiles().close();
      }
      server.offer(s3.properties());
      List<String> catalog = Run.flags(Map.of("uri", server.uri()));
      List<Object> named = List.of("--table", "db.t", catalog);

      assertThat(Run.of("advise", named).succeeds().out()).contains("1 scan,", "Expire text");
      Run.of("expire-columns", named, "--column", "text", "--where", "id < 30").succeeds();
      Run.of("policy", "set", named, "expire-snapshots=true", "remove-orphan-files.after=1d")
          .succeeds();
      Run.of("maintain", "--namespace", "db", catalog).succeeds();

      assertThat(Tables.rows(table))
          .hasSize(100)
          .filteredOn(row -> row.endsWith("null)"))
          .hasSize(30);
      assertThat(table.snapshots()).hasSize(1);
      assertThat(s3.keys(bucket)).filteredOn(key -> key.endsWith(".parquet")).hasSize(1);
      assertThat(s3.keys(bucket))
          .filteredOn(key -> key.contains("_dovetail/") && !key.endsWith("/"))
          .singleElement()
          .asString()
          .contains("/scans/");
    }
  }
}
