package dev.dovetail.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The arguments that name an Iceberg table. Plain-file runs load this class, so it uses none of
 * Iceberg's.
 */
final class CatalogOptions {
  private static final String DEFAULT_CATALOG = "default";

  @Option(
      names = "--table",
      order = 1,
      paramLabel = "TABLE",
      description =
          "An Iceberg table: a name such as db.events or, with a /, the folder of a path-based table.")
  private @Nullable String table;

  @Option(
      names = "--catalog",
      order = 2,
      paramLabel = "NAME",
      description = "The name of the table's catalog. Default: default.")
  private @Nullable String catalog;

  @Option(
      names = "--catalog-property",
      order = 3,
      paramLabel = "KEY=VALUE",
      description =
          "A setting of the catalog, such as warehouse, uri or type. Repeat it for more. Default: the SQLite catalog in ./warehouse.")
  private Map<String, String> properties = new LinkedHashMap<>();

  boolean isGiven() {
    return table != null || catalog != null || !properties.isEmpty();
  }

  TableAddress address(Console console) {
    if (table == null) {
      throw new IllegalArgumentException("add --table, with the name of a table in that catalog");
    }
    return addressOr(table, console);
  }

  /** The table that was named, or else the one of this name in the catalog. */
  TableAddress addressOr(String defaultName, Console console) {
    String name = Objects.requireNonNullElse(table, defaultName);
    if (!name.contains("/")) {
      CatalogSettings settings =
          new CatalogSettings(Objects.requireNonNullElse(catalog, DEFAULT_CATALOG), properties);
      settings.secrets().forEach(console::hide);
      return new CatalogTable(name, settings);
    }
    if (catalog != null || !properties.isEmpty()) {
      throw new IllegalArgumentException(
          "--table "
              + name
              + " is a path, which has no catalog; give the table's name, or leave out the catalog options");
    }
    return new PathTable(name);
  }
}
