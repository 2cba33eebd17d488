package dev.dovetail.catalog;

import dev.dovetail.catalog.internal.FailFastFileIO;
import dev.dovetail.catalog.internal.RestProperties;
import dev.dovetail.catalog.internal.SqlDatabase;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/**
 * A catalog as the user described it, with pyiceberg's keys or Iceberg's own. With neither type nor
 * uri it is the embedded one that pyiceberg's guide sets up: {@code pyiceberg_catalog.db} in the
 * warehouse folder.
 *
 * <pre>{@code
 * Catalog catalog = CatalogSettings.of(PyicebergConfig.load(), "prod", Map.of()).open();
 * }</pre>
 *
 * A description that cannot be right is an {@link IllegalArgumentException}.
 */
public final class CatalogSettings {
  private static final String TYPE = CatalogUtil.ICEBERG_CATALOG_TYPE;
  private static final String JDBC = CatalogUtil.ICEBERG_CATALOG_TYPE_JDBC;
  private static final String REST = CatalogUtil.ICEBERG_CATALOG_TYPE_REST;
  private static final String HADOOP = CatalogUtil.ICEBERG_CATALOG_TYPE_HADOOP;
  private static final String WAREHOUSE = CatalogProperties.WAREHOUSE_LOCATION;
  private static final String SQLITE_FILE = "pyiceberg_catalog.db";

  private final String name;
  private final List<String> sources;
  private final List<String> configured;
  private final Map<String, String> given;
  private final Map<String, String> resolved;
  private final String type;
  private @Nullable Path sqliteFile;

  /**
   * The catalog of this name, or else the configuration's default one.
   *
   * @param overrides properties that win over the configuration's
   */
  public static CatalogSettings of(
      PyicebergConfig config, @Nullable String name, Map<String, String> overrides) {
    return new CatalogSettings(
        config, Objects.requireNonNullElse(name, config.defaultCatalog()), overrides);
  }

  /** The SQLite catalog in a local folder, which is also its warehouse. */
  public static CatalogSettings embedded(String name, Path folder) {
    return of(PyicebergConfig.NONE, name, Map.of(WAREHOUSE, PathTables.local(folder)));
  }

  private CatalogSettings(PyicebergConfig config, String name, Map<String, String> overrides) {
    this.name = name;
    sources = config.sources(name);
    configured = config.catalogs();
    given = config.properties(name, overrides);
    resolved = Stores.translate(given);
    type = type();
    resolved.remove(TYPE);
    if (type.equals("dynamodb")) {
      resolved.put(
          CatalogProperties.CATALOG_IMPL, "org.apache.iceberg.aws.dynamodb.DynamoDbCatalog");
    } else if (!resolved.containsKey(CatalogProperties.CATALOG_IMPL)) {
      resolved.put(TYPE, type);
    }
    switch (type) {
      case JDBC -> resolveSql();
      case REST -> resolveRest();
      case HADOOP -> resolved.put(WAREHOUSE, PathTables.absolute(required(WAREHOUSE)));
      default -> {}
    }
    // A REST server may choose the FileIO, and a Hadoop catalog keeps to Hadoop's file systems.
    if (!type.equals(REST) && !type.equals(HADOOP)) {
      resolved.putIfAbsent(CatalogProperties.FILE_IO_IMPL, FailFastFileIO.class.getName());
    }
  }

  private String type() {
    String implementation = given.get(CatalogProperties.CATALOG_IMPL);
    if (implementation != null) {
      return switch (implementation) {
        case CatalogUtil.ICEBERG_CATALOG_JDBC -> JDBC;
        case CatalogUtil.ICEBERG_CATALOG_REST -> REST;
        case CatalogUtil.ICEBERG_CATALOG_HADOOP -> HADOOP;
        default -> implementation;
      };
    }
    String named = given.getOrDefault(TYPE, "").toLowerCase(Locale.ROOT);
    if (given.containsKey("py-catalog-impl") || named.equals("in-memory")) {
      throw wrong("exists only within Python; give catalog-impl a Java class for it");
    }
    if (!named.isEmpty()) {
      return named.equals("sql") ? JDBC : named;
    }
    String uri = given.get(CatalogProperties.URI);
    if (uri == null || uri.matches("(sqlite|postgresql|jdbc:).*")) {
      return JDBC;
    }
    if (uri.startsWith("http") || uri.startsWith("thrift")) {
      return uri.startsWith("http") ? REST : CatalogUtil.ICEBERG_CATALOG_TYPE_HIVE;
    }
    throw wrong("has a uri that does not show its type; add --catalog-property type=TYPE");
  }

  private void resolveSql() {
    String uri = given.get(CatalogProperties.URI);
    SqlDatabase database;
    if (uri == null) {
      String warehouse = given.getOrDefault(WAREHOUSE, "warehouse");
      if (warehouse.contains("://") && !warehouse.startsWith("file:")) {
        throw wrong("has a warehouse that is not a local folder, so it needs a uri or a type too");
      }
      database = SqlDatabase.sqlite(Path.of(warehouse.replaceFirst("^file:", ""), SQLITE_FILE));
      if (!warehouse.startsWith("file:")) {
        resolved.remove(WAREHOUSE);
      }
    } else {
      database = SqlDatabase.parse(uri);
    }
    sqliteFile = database.file();
    resolved.put(CatalogProperties.URI, database.url());
    database.properties().forEach((key, value) -> resolved.putIfAbsent("jdbc." + key, value));
    resolved.computeIfPresent(WAREHOUSE, (key, warehouse) -> PathTables.absolute(warehouse));
    if (sqliteFile != null) {
      resolved.putIfAbsent(WAREHOUSE, PathTables.local(sqliteFile.resolveSibling("")));
    }
  }

  private void resolveRest() {
    required(CatalogProperties.URI);
    RestProperties.translate(resolved);
    if (!sources.isEmpty()) {
      RestProperties.askForCredentials(resolved);
    }
  }

  private String required(String key) {
    String value = resolved.get(key);
    if (value == null) {
      throw wrong("needs a " + key + "; add --catalog-property " + key + "=...");
    }
    return value;
  }

  private IllegalArgumentException wrong(String fault) {
    return new IllegalArgumentException("the catalog " + name + origin(" (", ")") + " " + fault);
  }

  /** Connects to a catalog that exists. The result is usually {@link Closeable}. */
  public Catalog open() throws IOException {
    if (sqliteFile != null && !Files.exists(sqliteFile)) {
      throw new IOException(
          "there is no catalog at "
              + sqliteFile
              + "; name one with --catalog-property warehouse=DIR or uri=URI"
              + (configured.isEmpty() ? "" : " or with --catalog " + String.join("|", configured))
              + ", or give --table a path with a /");
    }
    Map<String, String> properties = properties();
    if (type.equals(JDBC)) {
      properties.putIfAbsent("jdbc.init-catalog-tables", "false");
      // Iceberg insists on one, though only a new table would go there.
      properties.putIfAbsent(WAREHOUSE, "unset:/");
    }
    return connect(properties);
  }

  /** Connects, and first creates what a SQL catalog lacks. */
  public Catalog openOrCreate() throws IOException {
    if (type.equals(JDBC)) {
      required(WAREHOUSE);
    }
    if (sqliteFile != null) {
      Files.createDirectories(sqliteFile.resolveSibling(""));
    }
    return connect(properties());
  }

  private Catalog connect(Map<String, String> properties) throws IOException {
    try {
      return CatalogUtil.buildIcebergCatalog(name, properties, Stores.hadoop(given));
    } catch (RuntimeException e) {
      throw new IOException("cannot open the catalog " + this + ": " + StoreFailures.reason(e), e);
    }
  }

  /** What Iceberg's loader is given, secrets included. */
  public Map<String, String> properties() {
    return new HashMap<>(resolved);
  }

  /**
   * The warehouse of a Hadoop catalog that has no safe way to commit. Its tables can only be read,
   * by their paths.
   */
  public Optional<String> readOnlyWarehouse() {
    return Optional.ofNullable(resolved.get(WAREHOUSE))
        .filter(any -> type.equals(HADOOP) && !given.containsKey(CatalogProperties.LOCK_IMPL))
        .filter(warehouse -> !PathTables.hasAtomicRename(warehouse));
  }

  /** What must be kept out of any message that a library words. */
  public List<String> secrets() {
    return Stream.concat(Secrets.in(given).stream(), Secrets.in(resolved).stream()).toList();
  }

  private String origin(String before, String after) {
    return sources.isEmpty() ? "" : before + "from " + String.join(" and ", sources) + after;
  }

  /** The name, kind, place and origin, without any secret. */
  @Override
  public String toString() {
    Optional<String> place =
        Stream.of(CatalogProperties.URI, "glue.endpoint", "glue.id", WAREHOUSE, "glue.region")
            .flatMap(key -> Stream.ofNullable(resolved.get(key)))
            .findFirst();
    String what =
        sqliteFile != null
            ? "SQLite, " + sqliteFile
            : type + place.map(found -> ", " + Secrets.withoutUser(found)).orElse("");
    return name + " (" + what + origin(", ", "") + ")";
  }
}
