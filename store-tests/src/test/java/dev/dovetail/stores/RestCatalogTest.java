package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.iceberg.Table;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestCatalogTest {
  private final S3Server s3 = S3Server.shared();

  @TempDir Path folder;
  private JdbcCatalog backend;
  private RestServer server;
  private Table table;

  @BeforeEach
  void start() throws IOException {
    Map<String, String> properties = s3.stockProperties();
    properties.put("warehouse", "s3://" + s3.newBucket());
    backend = Tables.sqlite(folder.resolve("catalog.db"), properties);
    table = Tables.fill(backend.createTable(Tables.NAME, Tables.SCHEMA), 5, 20, 1);
    server = new RestServer(backend);
    server.offer(s3.properties());
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
    backend.close();
  }

  private Run run(String command, Map<String, String> settings, Object... options) {
    return Run.of(
        command,
        "--table",
        "db.t",
        Run.flags(Map.of("uri", server.uri())),
        Run.flags(settings),
        List.of(options));
  }

  @Test
  void aUriIsEnoughIfTheServerSaysHowToReachTheStore() throws Exception {
    Run run = Tables.assertCompacts(table, () -> run("compact", Map.of()));

    assertThat(run.out()).contains("Catalog: default (rest, " + server.uri() + ")");
  }

  @Test
  void pyicebergsWaysToLogInReachTheServer() {
    run("inspect", Map.of("token", "hunter1", "header.X-Team", "blue")).succeeds();
    assertThat(server.header("Authorization")).isEqualTo("Bearer hunter1");
    assertThat(server.header("X-Team")).isEqualTo("blue");

    run(
            "inspect",
            Map.of("auth.type", "basic", "auth.basic.username", "a", "auth.basic.password", "b"))
        .succeeds();
    assertThat(server.header("Authorization")).isEqualTo("Basic YTpi");

    run(
            "inspect",
            Map.of(
                "auth.type", "oauth2",
                "auth.oauth2.client_id", "me",
                "auth.oauth2.client_secret", "hunter2",
                "auth.oauth2.token_url", server.uri() + "/v1/oauth/tokens"))
        .succeeds();
    assertThat(server.header("Authorization")).isEqualTo("Bearer client-credentials-token:sub=me");

    run(
            "inspect",
            Map.of(
                "rest.sigv4-enabled", "True",
                "rest.signing-name", "glue",
                "client.region", "eu-west-1",
                "client.access-key-id", "signer",
                "client.secret-access-key", "hunter3"))
        .succeeds();
    assertThat(server.header("Authorization")).contains("Credential=signer/", "/eu-west-1/glue/");
  }

  @Test
  void secretsThatTheServerQuotesAreNotPrinted() {
    server.refuseAll();
    for (Map<String, String> login :
        List.of(
            Map.of("token", "hunter1", "header.Cookie", "hunter2"),
            Map.of("credential", "me:hunter3/+="),
            Map.of(
                "auth.type", "basic",
                "auth.basic.username", "me",
                "auth.basic.password", "hunter4"))) {
      Run run = run("compact", login, "--verbose");

      assertThat(run.status()).isOne();
      assertThat(run.out() + run.err())
          .contains("not for", "***")
          .doesNotContain("hunter", "bWU6aHVudGVyNA");
    }
  }

  @Test
  void pemFilesGiveTheAuthorityAndTheClientsCertificate() throws Exception {
    char[] password = "changeit".toCharArray();
    Path file = folder.resolve("keys.p12");
    List<String> keytool =
        Run.words(
            Path.of(System.getProperty("java.home"), "bin", "keytool"),
            List.of("-genkeypair", "-alias", "own", "-keyalg", "EC", "-dname", "CN=test"),
            List.of("-ext", "san=ip:127.0.0.1", "-storepass", "changeit", "-keystore", file));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(file.toFile(), password);
    KeyManagerFactory identity = KeyManagerFactory.getInstance("PKIX");
    identity.init(keys, password);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    String certificate = pem("CERTIFICATE", keys.getCertificate("own").getEncoded());
    String key = pem("PRIVATE KEY", keys.getKey("own", password).getEncoded());
    server.close();
    server = new RestServer(backend, tls);
    server.offer(s3.properties());

    run("inspect", Map.of()).fails("cannot open the catalog", "certification path");
    run(
            "inspect",
            Map.of(
                "ssl.cabundle", certificate, "ssl.client.cert", certificate, "ssl.client.key", key))
        .succeeds();
  }

  private String pem(String label, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(content);
    return Files.writeString(
            folder.resolve(label + ".pem"),
            "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n")
        .toString();
  }
}
