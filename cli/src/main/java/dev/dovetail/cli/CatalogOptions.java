package dev.dovetail.cli;

import dev.dovetail.catalog.CatalogSettings;
import dev.dovetail.catalog.PyicebergConfig;
import dev.dovetail.catalog.Secrets;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The arguments that name an Iceberg table. Plain-file runs load this class, so it uses none of
 * Iceberg's.
 */
final class CatalogOptions {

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
      description =
          "A catalog in .pyiceberg.yaml or PYICEBERG_*, or the name of the one that --catalog-property describes. Default: pyiceberg's default catalog.")
  private @Nullable String catalog;

  @Option(
      names = "--catalog-property",
      order = 3,
      paramLabel = "KEY=VALUE",
      description =
          "A setting of the catalog or store, such as uri, warehouse or s3.endpoint. Repeat it for more. With no settings from anywhere, the catalog is the SQLite one in ./warehouse.")
  private Map<String, String> properties = new LinkedHashMap<>();

  boolean isGiven() {
    return table != null || catalog != null || !properties.isEmpty();
  }

  boolean hasTable() {
    return table != null;
  }

  /** The table that was named, in the catalog that pyiceberg would take. */
  TableAddress address(Console console) throws IOException {
    return address(requiredTable(), true, console);
  }

  /** For sample data, which goes to a configured catalog only if that is named. */
  TableAddress sampleAddress(@Nullable String defaultName, Console console) throws IOException {
    String name = table == null && defaultName != null ? defaultName : requiredTable();
    return address(name, catalog != null, console);
  }

  /** The catalog alone, for commands that take many of its tables. */
  CatalogConnection connect(Console console) throws IOException {
    return connect(PyicebergConfig.load(), console);
  }

  /** For a location outside any catalog: the properties given, over those of a named catalog. */
  Map<String, String> storeProperties() throws IOException {
    return catalog == null ? properties : PyicebergConfig.load().properties(catalog, properties);
  }

  private String requiredTable() {
    if (table == null) {
      throw new IllegalArgumentException("add --table, with the name of a table in that catalog");
    }
    return table;
  }

  private CatalogConnection connect(PyicebergConfig config, Console console) {
    return new CatalogConnection(CatalogSettings.of(config, catalog, properties), console);
  }

  private TableAddress address(String name, boolean configured, Console console)
      throws IOException {
    if (!name.contains("/")) {
      return connect(configured ? PyicebergConfig.load() : PyicebergConfig.NONE, console)
          .table(CatalogTable.parseName(name));
    }
    // On an object store, the options say how to reach it.
    if ((catalog != null || !properties.isEmpty()) && PathTables.hasAtomicRename(name)) {
      throw new IllegalArgumentException(
          "--table "
              + name
              + " is a path, which has no catalog; give the table's name, or leave out the catalog options");
    }
    return new PathTable(name, storeProperties(), console);
  }

  /** The arguments that name the same table or store again, with stars for secrets. */
  List<String> words() {
    List<String> words = new ArrayList<>(table == null ? List.of() : List.of("--table", table));
    if (catalog != null) {
      words.addAll(List.of("--catalog", catalog));
    }
    properties.forEach(
        (key, value) ->
            words.addAll(
                List.of(
                    "--catalog-property",
                    key + "=" + Secrets.hide(value, Secrets.in(Map.of(key, value))))));
    return words;
  }
}
