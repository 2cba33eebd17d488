package dev.dovetail.catalog;

import dev.dovetail.iceberg.HadoopSettings;
import dev.dovetail.iceberg.RemoteFolders;
import dev.dovetail.iceberg.internal.store.Requests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.ResolvingFileIO;
import org.apache.iceberg.util.PropertyUtil;

/** Local disks, HDFS and S3, set up by pyiceberg's properties or Iceberg's own. */
public final class Stores {
  private static final Map<String, String> RENAMED =
      Map.of(
          "adls.account-name", "adls.auth.shared-key.account.name",
          "adls.account-key", "adls.auth.shared-key.account.key");

  /** The settings of Hadoop's S3A that say where the store is and who asks. */
  private static final Map<String, String> FROM_S3A =
      Map.of(
          "fs.s3a.endpoint", "s3.endpoint",
          "fs.s3a.endpoint.region", "s3.region",
          "fs.s3a.access.key", "s3.access-key-id",
          "fs.s3a.secret.key", "s3.secret-access-key",
          "fs.s3a.session.token", "s3.session-token");

  private Stores() {}

  /** A {@code FileIO} that picks the store by each location's scheme. The caller closes it. */
  public static DelegateFileIO open(Map<String, String> properties) {
    Map<String, String> translated = translate(properties);
    return (DelegateFileIO)
        CatalogUtil.loadFileIO(ResolvingFileIO.class.getName(), translated, hadoop(properties));
  }

  /** Has Iceberg read many manifests at once, in the whole process. Call it before any scan. */
  public static void overlapManifestReads() {
    Requests.widenIcebergsPool();
  }

  /** For plain folders on HDFS and S3. The caller closes it. */
  public static RemoteFolders folders(Map<String, String> properties) {
    return new RemoteFolders(open(properties), hadoop(properties));
  }

  /** What must be kept out of messages: that of these properties, and that of Hadoop's files. */
  public static List<String> secrets(Map<String, String> properties) {
    return Secrets.in(translate(properties));
  }

  /** AWS's keys are left to the client factory, since a REST server may add to them. */
  static Map<String, String> translate(Map<String, String> given) {
    Map<String, String> properties = new HashMap<>(given);
    if (given.containsKey("adls.account-key")) {
      RENAMED.forEach(
          (python, java) -> properties.computeIfAbsent(java, absent -> given.get(python)));
    }
    // Hadoop's keys must not travel to another endpoint, nor mix with other credentials.
    if (FROM_S3A.values().stream().noneMatch(given::containsKey)
        && !given.containsKey("client.access-key-id")) {
      Configuration hadoop = hadoop(given);
      FROM_S3A.forEach(
          (s3a, key) -> properties.computeIfAbsent(key, absent -> hadoop.getTrimmed(s3a)));
      properties.computeIfPresent(
          "s3.endpoint", (key, host) -> host.contains("://") ? host : "https://" + host);
    }
    if (!Boolean.parseBoolean(given.get("glue.lakeformation-enabled"))) {
      properties.putIfAbsent("client.factory", "dev.dovetail.catalog.internal.AwsClients");
    }
    return properties;
  }

  /** As in Spark, a property {@code hadoop.KEY} sets Hadoop's {@code KEY}. */
  static Configuration hadoop(Map<String, String> properties) {
    Configuration configuration = HadoopSettings.configuration();
    String host = properties.get("hdfs.host");
    if (host != null) {
      String port = properties.get("hdfs.port");
      configuration.set(
          "fs.defaultFS",
          "hdfs://" + host.replaceFirst("^\\w+://", "") + (port == null ? "" : ":" + port));
    }
    PropertyUtil.propertiesWithPrefix(properties, "hadoop.").forEach(configuration::set);
    return configuration;
  }
}
