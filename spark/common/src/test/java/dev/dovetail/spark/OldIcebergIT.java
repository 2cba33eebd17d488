package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OldIcebergIT {
  @ParameterizedTest
  @ValueSource(classes = {DovetailCatalog.class, DovetailSessionCatalog.class})
  void anOlderIcebergIsNamedWhenTheCatalogStarts(Class<?> type) throws Exception {
    URL[] jars = {
      Path.of(System.getProperty("old-iceberg.jar")).toUri().toURL(),
      Spark.jarOf(type).toUri().toURL()
    };
    try (URLClassLoader loader = new URLClassLoader(jars, new SparkAlone())) {
      CatalogPlugin catalog =
          loader
              .loadClass(type.getName())
              .asSubclass(CatalogPlugin.class)
              .getConstructor()
              .newInstance();
      assertThatThrownBy(
              () ->
                  catalog.initialize(
                      "spark_catalog", new CaseInsensitiveStringMap(Map.of("type", "hadoop"))))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageStartingWith(
              "Dovetail needs Iceberg 1.12, but the class path has Iceberg 1.11.0.");
    }
  }

  /** The tests' class path without its Iceberg and Dovetail. */
  private static final class SparkAlone extends ClassLoader {
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (getResource(name.replace('.', '/') + ".class") == null) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }

    @Override
    public URL getResource(String name) {
      URL found = super.getResource(name);
      return found != null && found.getPath().matches(".*/(iceberg|dovetail)-spark-[^/]*\\.jar!.*")
          ? null
          : found;
    }
  }
}
