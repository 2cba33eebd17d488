package dev.dovetail.scans;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Finds the tables that reports name. A report has no location, schema or credentials, so this is a
 * second connection to the engine's catalog, which only ever loads tables. It serves one thread.
 */
final class ReportedTables implements AutoCloseable {
  private final Map<String, String> properties;
  private final Map<String, Catalog> catalogs = new HashMap<>();

  ReportedTables(Map<String, String> catalogProperties) {
    properties = new HashMap<>(catalogProperties);
    properties.remove(CatalogProperties.METRICS_REPORTER_IMPL);
    if (!properties.containsKey(CatalogProperties.CATALOG_IMPL)) {
      properties.putIfAbsent(
          CatalogUtil.ICEBERG_CATALOG_TYPE, typeFor(properties.get(CatalogProperties.URI)));
    }
  }

  /** A program that constructs its catalog's class has no need to name a type. */
  private static String typeFor(@Nullable String uri) {
    if (uri == null) {
      return CatalogUtil.ICEBERG_CATALOG_TYPE_HADOOP;
    }
    if (uri.startsWith("jdbc:")) {
      return CatalogUtil.ICEBERG_CATALOG_TYPE_JDBC;
    }
    return uri.startsWith("http")
        ? CatalogUtil.ICEBERG_CATALOG_TYPE_REST
        : CatalogUtil.ICEBERG_CATALOG_TYPE_HIVE;
  }

  /** The name is a catalog's and then a table's, or the location of a path-based table. */
  Table load(String name) {
    if (name.contains("/")) {
      return Hadoop.load(name, properties);
    }
    int dot = name.indexOf('.');
    return catalogs
        .computeIfAbsent(name.substring(0, dot), this::connect)
        .loadTable(TableIdentifier.parse(name.substring(dot + 1)));
  }

  private Catalog connect(String name) {
    return CatalogUtil.buildIcebergCatalog(name, properties, hadoopConfiguration());
  }

  private @Nullable Object hadoopConfiguration() {
    try {
      return Hadoop.configuration(properties);
    } catch (NoClassDefFoundError withoutHadoop) {
      return null;
    }
  }

  /** Ends the connections. The next load makes a new one. */
  @Override
  public void close() {
    for (Catalog catalog : catalogs.values()) {
      // Closing a Hadoop catalog would release the commit locks of all others in this JVM.
      if (catalog instanceof Closeable connection && !(catalog instanceof HadoopCatalog)) {
        try {
          connection.close();
        } catch (IOException | RuntimeException e) {
          LoggerFactory.getLogger(ReportedTables.class).debug("Cannot close {}", catalog.name(), e);
        }
      }
    }
    catalogs.clear();
  }

  /** A class of its own, since an engine may run without Hadoop. */
  private static final class Hadoop {
    static Object configuration(Map<String, String> properties) {
      Configuration configuration = new Configuration();
      PropertyUtil.propertiesWithPrefix(properties, "hadoop.").forEach(configuration::set);
      return configuration;
    }

    static Table load(String location, Map<String, String> properties) {
      return new HadoopTables((Configuration) configuration(properties)).load(location);
    }
  }
}
