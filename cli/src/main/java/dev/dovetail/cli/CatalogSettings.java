package dev.dovetail.cli;

import dev.dovetail.iceberg.HadoopSettings;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.jspecify.annotations.Nullable;

/**
 * A catalog as the user described it. Without a type it is a SQL catalog, by default the embedded
 * one that pyiceberg's guide sets up: {@code pyiceberg_catalog.db} in the warehouse folder.
 */
final class CatalogSettings {
  private static final String SQLITE_FILE = "pyiceberg_catalog.db";
  private static final String JDBC_SQLITE = "jdbc:sqlite:";
  private static final String PYICEBERG_SQLITE = "sqlite:///";
  private static final String SECRET_WORDS =
      "(?i).*(secret|password|pwd|token|credential|key|authorization).*";
  private static final Pattern URI_PARTS = Pattern.compile("//([^/]*)@|[?;](.+)");

  private final String name;
  private final Map<String, String> given;
  private final Map<String, String> resolved;
  private final @Nullable Path database;

  CatalogSettings(String name, Map<String, String> given) {
    this.name = name;
    this.given = given;
    resolved = new HashMap<>(given);
    resolved.computeIfPresent(
        CatalogProperties.WAREHOUSE_LOCATION,
        (key, warehouse) ->
            isSql() || type().equals("hadoop") ? PathTables.absolute(warehouse) : warehouse);
    database = isSql() ? sqliteFile() : null;
    if (isSql()) {
      resolved.put(CatalogUtil.ICEBERG_CATALOG_TYPE, CatalogUtil.ICEBERG_CATALOG_TYPE_JDBC);
    }
    if (database != null) {
      // As a URI, since the driver would take a ? in a plain path for the start of its options.
      resolved.put(CatalogProperties.URI, JDBC_SQLITE + database.toUri());
      resolved.putIfAbsent(
          CatalogProperties.WAREHOUSE_LOCATION, String.valueOf(database.getParent()));
    }
  }

  private String type() {
    return given.getOrDefault(
        CatalogProperties.CATALOG_IMPL,
        given.getOrDefault(CatalogUtil.ICEBERG_CATALOG_TYPE, "sql").toLowerCase(Locale.ROOT));
  }

  private boolean isSql() {
    return type().equals("sql") || type().equals(CatalogUtil.ICEBERG_CATALOG_TYPE_JDBC);
  }

  private @Nullable Path sqliteFile() {
    String uri = given.get(CatalogProperties.URI);
    if (uri == null) {
      String warehouse = given.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "warehouse");
      if (warehouse.contains("://") && !warehouse.startsWith("file:")) {
        throw new IllegalArgumentException(
            "the warehouse is not a local folder, so the catalog needs a uri or a type too");
      }
      return localFile(warehouse).resolve(SQLITE_FILE);
    }
    for (String prefix : List.of(PYICEBERG_SQLITE, JDBC_SQLITE)) {
      if (uri.startsWith(prefix)) {
        return localFile(uri.substring(prefix.length()));
      }
    }
    if (!uri.startsWith("jdbc:")) {
      throw new IllegalArgumentException(
          "the uri of a SQL catalog starts with sqlite:/// or jdbc:; for another kind, add --catalog-property type=TYPE");
    }
    return null;
  }

  private static Path localFile(String location) {
    return Path.of(location.replaceFirst("^file:", "")).toAbsolutePath().normalize();
  }

  /** Connects. Only {@code create} may leave a new database behind. */
  Catalog open(boolean create) throws IOException {
    Map<String, String> properties = new HashMap<>(resolved);
    if (database != null && !Files.exists(database)) {
      if (!create) {
        throw new IOException(
            "there is no catalog at "
                + database
                + "; name one with --catalog-property warehouse=DIR or uri=URI, or give --table a path with a /");
      }
      Files.createDirectories(Objects.requireNonNull(database.getParent()));
    }
    properties.putIfAbsent("jdbc.init-catalog-tables", Boolean.toString(create));
    try {
      return CatalogUtil.buildIcebergCatalog(name, properties, HadoopSettings.configuration());
    } catch (RuntimeException e) {
      throw failure("cannot open the catalog " + this, e);
    }
  }

  /** Iceberg's SQL catalog keeps the reason in the cause. */
  static IOException failure(String what, RuntimeException e) {
    String reason =
        e instanceof UncheckedSQLException && e.getCause() != null
            ? e.getCause().getMessage()
            : e.getMessage();
    return new IOException(what + ": " + reason, e);
  }

  /** Values under telling keys, and the user and parameters of the URI. */
  List<String> secrets() {
    List<String> secrets = new ArrayList<>();
    Matcher parts =
        URI_PARTS.matcher(database == null ? given.getOrDefault(CatalogProperties.URI, "") : "");
    while (parts.find()) {
      secrets.add(Objects.requireNonNullElse(parts.group(1), parts.group(2)));
    }
    given.forEach(
        (key, value) -> {
          if (key.matches(SECRET_WORDS)) {
            secrets.add(value);
          }
        });
    return secrets;
  }

  @Override
  public String toString() {
    if (database != null) {
      return name + " (SQLite, " + database + ")";
    }
    String place =
        resolved.getOrDefault(
            CatalogProperties.URI,
            resolved.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "no uri"));
    return name
        + " ("
        + type()
        + ", "
        + URI_PARTS.matcher(place).replaceAll(part -> part.group(1) == null ? "" : "//")
        + ")";
  }
}
