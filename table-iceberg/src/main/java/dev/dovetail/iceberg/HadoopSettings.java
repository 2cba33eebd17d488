package dev.dovetail.iceberg;

import dev.dovetail.iceberg.internal.store.DurableLocalFileSystem;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's configuration for catalogs and tables: that of {@code HADOOP_CONF_DIR}, with a local
 * file system that is fit for commits.
 */
public final class HadoopSettings {
  private static final List<String> SITE_FILES = List.of("core-site.xml", "hdfs-site.xml");

  private static @Nullable Configuration loaded;

  private HadoopSettings() {}

  /** A copy that the caller may change. */
  public static synchronized Configuration configuration() {
    // Parsing Hadoop's defaults takes longer than a commit, so it happens once.
    if (loaded == null) {
      loaded = load();
    }
    return new Configuration(loaded);
  }

  private static Configuration load() {
    Configuration configuration = new Configuration();
    String folder = System.getenv("HADOOP_CONF_DIR");
    if (folder != null && !folder.isEmpty()) {
      addSiteFiles(configuration, Path.of(folder).toAbsolutePath());
    }
    configuration.setClass("fs.file.impl", DurableLocalFileSystem.class, FileSystem.class);
    // Hadoop's cache ignores the configuration, so it would mix ours up with others' in this JVM.
    configuration.setBoolean("fs.file.impl.disable.cache", true);
    // Hadoop's shutdown hook would close HDFS under a job that is removing its outputs.
    configuration.setBoolean("fs.automatic.close", false);
    return configuration;
  }

  private static void addSiteFiles(Configuration configuration, Path folder) {
    for (String name : SITE_FILES) {
      configuration.addResource(new org.apache.hadoop.fs.Path(folder.resolve(name).toUri()));
    }
    // The login looks for its settings on the class path, where `java -jar` cannot put the folder.
    if (!configuration.get("hadoop.security.authentication", "simple").equalsIgnoreCase("simple")
        && !UserGroupInformation.isInitialized()) {
      UserGroupInformation.setConfiguration(configuration);
      SecurityUtil.setConfiguration(configuration);
    }
  }
}
