package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar alone has what these catalogs and stores need. */
class PackagedCatalogsIT {
  private final S3Server s3 = S3Server.shared();

  @TempDir Path home;
  private JdbcCatalog backend;

  @BeforeEach
  void start() {
    Map<String, String> properties = s3.stockProperties();
    properties.put("warehouse", "s3://" + s3.newBucket());
    backend = Tables.sqlite(home.resolve("catalog.db"), properties);
  }

  @AfterEach
  void stop() {
    backend.close();
  }

  private Table newTable() {
    return Tables.fill(backend.createTable(Tables.NAME, Tables.SCHEMA), 5, 20, 1);
  }

  private Run run(Map<String, String> environment, Object... args) throws IOException {
    return Run.ofJar(home, environment, List.of(), args);
  }

  @Test
  void theDefaultCatalogOfPyicebergIsUsedButNotForSampleData() throws Exception {
    Table table = newTable();
    try (RestServer server = new RestServer(backend)) {
      Path file =
          Files.writeString(
              home.resolve(".pyiceberg.yaml"),
              String.join(
                  "\n",
                  "default-catalog: prod",
                  "catalog:",
                  "  prod:",
                  "    uri: " + server.uri(),
                  "    token: hunter1",
                  "    s3.endpoint: " + s3.properties().get("s3.endpoint"),
                  "    s3.region: us-east-1",
                  "    s3.access-key-id: " + S3Server.ACCESS_KEY));
      Map<String, String> environment =
          Map.of("PYICEBERG_CATALOG__PROD__S3__SECRET_ACCESS_KEY", S3Server.SECRET_KEY);

      Run compaction =
          Tables.assertCompacts(table, () -> run(environment, "compact", "--table", "db.t"));
      Run sample = run(environment, "generate", "--table", "db.new", "--dry-run").succeeds();

      assertThat(compaction.out())
          .contains("Catalog: prod (rest, " + server.uri() + ", from " + file + " and PYICEBERG_*)")
          .doesNotContain("hunter1", S3Server.SECRET_KEY);
      assertThat(server.header("X-Iceberg-Access-Delegation")).isEqualTo("vended-credentials");
      assertThat(sample.out()).contains("Catalog: default (SQLite");
    }
  }

  @Test
  void glueAndS3HaveTheirOwnRegionsAndCredentials() throws IOException {
    Table table = newTable();
    String metadata = ((BaseTable) table).operations().current().metadataFileLocation();
    try (GlueServer glue = new GlueServer(metadata)) {
      Map<String, String> settings =
          Map.of(
              "type", "glue",
              "glue.endpoint", glue.endpoint(),
              "glue.region", "eu-north-1",
              "client.access-key-id", "glue-key",
              "client.secret-access-key", "glue-secret");

      run(Map.of(), "compact", "--table", "db.t", Run.flags(settings), Run.flags(s3.properties()))
          .succeeds();

      Table compacted =
          new BaseTable(new StaticTableOperations(glue.metadataLocation(), table.io()), "glue");
      assertThat(Tables.files(compacted)).hasSize(1);
      assertThat(Tables.rows(compacted)).isEqualTo(Tables.rows(table));
      assertThat(glue.lastAuthorization()).contains("Credential=glue-key/", "/eu-north-1/glue/");
    }
  }

  @Test
  void theDriverForPostgresIsThereAndAPasswordIsNotPrinted() throws IOException {
    try (ServerSocket hangsUp = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      CompletableFuture<byte[]> greeting =
          CompletableFuture.supplyAsync(
              () -> {
                try (Socket client = hangsUp.accept()) {
                  return client.getInputStream().readNBytes(8);
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      String place = "127.0.0.1:" + hangsUp.getLocalPort() + "/db";
      Map<String, String> environment =
          Map.of("PYICEBERG_CATALOG__DEFAULT__URI", "postgresql+psycopg2://me:hunter1@" + place);

      Run run = run(environment, "inspect", "--table", "db.t", "--verbose");

      assertThat(run.err())
          .contains("jdbc:postgresql://" + place, "PSQLException")
          .doesNotContain("hunter1");
      assertThat(greeting).isCompleted();
    }
  }

  @Test
  void aTableIsReadOverWebHdfs() throws IOException {
    String folder =
        "webhdfs://127.0.0.1:"
            + HdfsServer.shared().cluster().getNameNode().getHttpAddress().getPort()
            + "/t";
    Tables.fill(new HadoopTables(new Configuration()).create(Tables.SCHEMA, folder), 2, 20, 1);

    assertThat(run(Map.of(), "inspect", "--table", folder).succeeds().out()).contains("40 rows");
  }

  @Test
  void aCatalogThatIsNotInTheJarNamesTheWayOut() throws IOException {
    run(Map.of(), "inspect", "--table", "db.t", "--catalog-property", "type=hive")
        .fails("org.apache.iceberg.hive.HiveCatalog", "DOVETAIL_CLASSPATH");
  }
}
