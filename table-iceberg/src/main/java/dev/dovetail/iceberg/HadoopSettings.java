package dev.dovetail.iceberg;

import dev.dovetail.iceberg.internal.DurableLocalFileSystem;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/**
 * Hadoop's configuration for catalogs and tables, with a local file system that is fit for commits.
 */
public final class HadoopSettings {
  /** Parsing Hadoop's defaults takes longer than a commit, so it happens once. */
  private static final Configuration LOADED = load();

  private HadoopSettings() {}

  /** A copy that the caller may change. */
  public static Configuration configuration() {
    return new Configuration(LOADED);
  }

  private static Configuration load() {
    Configuration configuration = new Configuration();
    configuration.setClass("fs.file.impl", DurableLocalFileSystem.class, FileSystem.class);
    // Hadoop's cache ignores the configuration, so it would mix ours up with others' in this JVM.
    configuration.setBoolean("fs.file.impl.disable.cache", true);
    return configuration;
  }
}
