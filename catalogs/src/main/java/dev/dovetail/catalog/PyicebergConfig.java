package dev.dovetail.catalog;

import dev.dovetail.catalog.internal.YamlFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The catalogs in {@code .pyiceberg.yaml} and the {@code PYICEBERG_*} variables. */
public final class PyicebergConfig {
  /** For a catalog that is described by its properties alone. */
  public static final PyicebergConfig NONE = new PyicebergConfig();

  private static final String FILE_NAME = ".pyiceberg.yaml";
  private static final String PREFIX = "pyiceberg_";
  private static final String CATALOG = "catalog";

  /** A key's path is in lower case. */
  private record Setting(List<String> path, String value, String source) {
    boolean belongsTo(String catalog) {
      return path.size() > 2
          && path.get(0).equals(CATALOG)
          && path.get(1).equals(catalog.toLowerCase(Locale.ROOT));
    }
  }

  /** Later ones win. */
  private final List<Setting> settings = new ArrayList<>();

  private PyicebergConfig() {}

  /** The configuration of this process. */
  public static PyicebergConfig load() throws IOException {
    return load(System.getenv(), Path.of(""));
  }

  /**
   * Reads the first file that has content, of those in {@code PYICEBERG_HOME}, the home folder and
   * the working folder. Variables override it.
   */
  public static PyicebergConfig load(Map<String, String> environment, Path workingFolder)
      throws IOException {
    PyicebergConfig config = new PyicebergConfig();
    for (String folder :
        List.of(
            environment.getOrDefault("PYICEBERG_HOME", ""),
            environment.getOrDefault("HOME", System.getProperty("user.home")),
            ".")) {
      Path file = workingFolder.resolve(folder).resolve(FILE_NAME).toAbsolutePath().normalize();
      if (!folder.isEmpty() && config.settings.isEmpty() && Files.isRegularFile(file)) {
        YamlFile.read(file)
            .forEach(
                (path, value) -> config.settings.add(new Setting(path, value, file.toString())));
      }
    }
    new TreeMap<>(environment).forEach(config::addVariable);
    return config;
  }

  private void addVariable(String name, String value) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.startsWith(PREFIX)) {
      List<String> path =
          Stream.of(lower.substring(PREFIX.length()).split("__", -1))
              .map(part -> part.replace('_', '-'))
              .toList();
      settings.add(new Setting(path, value, "PYICEBERG_*"));
    }
  }

  public String defaultCatalog() {
    return settings.stream()
        .filter(setting -> setting.path.equals(List.of("default-catalog")))
        .map(Setting::value)
        .reduce((earlier, later) -> later)
        .filter(name -> !name.isEmpty())
        .orElse("default");
  }

  public List<String> catalogs() {
    return settings.stream()
        .map(Setting::path)
        .filter(path -> path.size() > 2 && path.get(0).equals(CATALOG))
        .map(path -> path.get(1))
        .distinct()
        .toList();
  }

  /** A catalog's properties, with nested keys joined by dots, and then the overrides. */
  public Map<String, String> properties(String catalog, Map<String, String> overrides) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (Setting setting : settings) {
      if (setting.belongsTo(catalog)) {
        properties.put(
            String.join(".", setting.path.subList(2, setting.path.size())), setting.value);
      }
    }
    overrides.keySet().forEach(key -> properties.remove(key.toLowerCase(Locale.ROOT)));
    properties.putAll(overrides);
    return properties;
  }

  /** Where a catalog's properties came from. */
  List<String> sources(String catalog) {
    return settings.stream()
        .filter(setting -> setting.belongsTo(catalog))
        .map(Setting::source)
        .distinct()
        .toList();
  }
}
