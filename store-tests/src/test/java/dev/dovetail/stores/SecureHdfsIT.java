package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code java -jar} on a cluster with Kerberos and two name nodes, of which the first stands by.
 */
class SecureHdfsIT {
  private static final String SERVICE = "hdfs/localhost@EXAMPLE.COM";
  private static final String USER = "alice@EXAMPLE.COM";

  @TempDir static Path home;
  private static SimpleKdcServer kdc;
  private static HdfsServer hdfs;
  private static Configuration client;

  @BeforeAll
  static void start() throws Exception {
    File keytab = home.resolve("hdfs.keytab").toFile();
    kdc = new SimpleKdcServer();
    kdc.setWorkDir(home.toFile());
    kdc.setKdcHost("127.0.0.1");
    kdc.setAllowUdp(false);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      kdc.setKdcTcpPort(free.getLocalPort());
    }
    kdc.init();
    kdc.start();
    kdc.createAndExportPrincipals(keytab, SERVICE, "HTTP/localhost@EXAMPLE.COM");
    kdc.createPrincipal(USER, "password");
    kdc.getKrbClient()
        .storeTicket(kdc.getKrbClient().requestTgt(USER, "password"), home.resolve("tgt").toFile());

    Map<String, String> site = new HashMap<>();
    site.put("hadoop.security.authentication", "kerberos");
    site.put("dfs.namenode.kerberos.principal", SERVICE);
    site.put("dfs.data.transfer.protection", "privacy");
    site.put("dfs.replication", "1");
    Configuration server = new Configuration();
    site.forEach(server::set);
    server.set("dfs.namenode.keytab.file", keytab.getPath());
    server.set("dfs.datanode.keytab.file", keytab.getPath());
    server.set("dfs.datanode.kerberos.principal", SERVICE);
    server.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@EXAMPLE.COM");
    server.set("dfs.block.access.token.enable", "true");
    server.set("ignore.secure.ports.for.testing", "true");
    hdfs = new HdfsServer(home.resolve("hdfs"), server, MiniDFSNNTopology.simpleHATopology());
    hdfs.cluster().transitionToActive(1);

    site.put("dfs.nameservices", "lake");
    site.put("dfs.ha.namenodes.lake", "a,b");
    site.put("dfs.namenode.rpc-address.lake.a", "localhost:" + hdfs.cluster().getNameNodePort(0));
    site.put("dfs.namenode.rpc-address.lake.b", "localhost:" + hdfs.cluster().getNameNodePort(1));
    site.put(
        "dfs.client.failover.proxy.provider.lake",
        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
    site.put("fs.defaultFS", "hdfs://lake");

    writeSiteFile("core-site.xml", site, key -> !key.startsWith("dfs."));
    writeSiteFile("hdfs-site.xml", site, key -> key.startsWith("dfs."));
    client = new Configuration();
    site.forEach(client::set);
  }

  private static void writeSiteFile(String name, Map<String, String> site, Predicate<String> keys)
      throws IOException {
    Configuration part = new Configuration(false);
    site.keySet().stream().filter(keys).forEach(key -> part.set(key, site.get(key)));
    Path folder = Files.createDirectories(home.resolve("conf"));
    try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      part.writeXml(out);
    }
  }

  @AfterAll
  static void stop() throws Exception {
    hdfs.close();
    kdc.stop();
  }

  private static Run run(String ticketCache, Object... args) throws IOException {
    return Run.ofJar(
        home,
        Map.of("HADOOP_CONF_DIR", "conf", "KRB5CCNAME", "FILE:" + home.resolve(ticketCache)),
        List.of("-Djava.security.krb5.conf=" + home.resolve("krb5.conf")),
        args);
  }

  @Test
  void aTableIsCompactedAsTheOwnerOfTheTicket() throws Exception {
    Table table =
        Tables.fill(new HadoopTables(client).create(Tables.SCHEMA, "hdfs://lake/t"), 5, 20, 1);

    for (String folder : List.of("/t", "/t/data", "/t/metadata")) {
      hdfs.cluster()
          .getFileSystem(1)
          .setOwner(new org.apache.hadoop.fs.Path(folder), "alice", null);
    }

    Run run = Tables.assertCompacts(table, () -> run("tgt", "compact", "--table", "/t"));

    org.apache.hadoop.fs.Path output = new org.apache.hadoop.fs.Path(Tables.files(table).get(0));
    assertThat(output.getFileSystem(client).getFileStatus(output).getOwner()).isEqualTo("alice");
    assertThat(run.out()).contains("Table:   hdfs://lake/t");
  }

  @Test
  void withoutATicketTheErrorSaysSo() throws IOException {
    run("none", "inspect", "--table", "hdfs://lake/t").fails("kinit");
  }

  @Test
  void aRelativePathStaysOnTheLocalDisk() throws IOException {
    run("none", "generate", "--table", "./local", "--rows", 10, "--files", 1).succeeds();

    assertThat(home.resolve("local/metadata")).isNotEmptyDirectory();
  }
}
