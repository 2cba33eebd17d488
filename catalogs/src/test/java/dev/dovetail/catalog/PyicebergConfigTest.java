package dev.dovetail.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PyicebergConfigTest {
  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  private void write(String place, String yaml) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve(place)).resolve(".pyiceberg.yaml"), yaml);
  }

  private PyicebergConfig load() throws IOException {
    environment.put("PYICEBERG_HOME", folder.resolve("own").toString());
    environment.put("HOME", folder.resolve("home").toString());
    return PyicebergConfig.load(environment, folder.resolve("work"));
  }

  @Test
  void theFirstFileWithContentIsTheOnlyOneRead() throws IOException {
    assertThat(load().defaultCatalog()).isEqualTo("default");
    write("work", "default-catalog: work\ncatalog:\n  a:\n    uri: x");
    assertThat(load().defaultCatalog()).isEqualTo("work");
    write("home", "default-catalog: home");
    write("own", "# nothing yet");
    assertThat(load().defaultCatalog()).isEqualTo("home");
    write("own", "default-catalog: own");
    assertThat(load().defaultCatalog()).isEqualTo("own");
    assertThat(load().catalogs()).isEmpty();
  }

  @Test
  void valuesStayTextAndKeysAreNestedOrDottedInAnyCase() throws IOException {
    write(
        "home",
        "\uFEFFCatalog:\r\n  Prod:\r\n    glue.id: 012345678901\r\n    S3:\r\n      Region: no\r\n    token: 1e3\r\n    scope:\r\n");

    assertThat(load().properties("PROD", Map.of()))
        .isEqualTo(
            Map.of("glue.id", "012345678901", "s3.region", "no", "token", "1e3", "scope", ""));
  }

  @Test
  void variablesWinOverTheFileAndOverridesOverBoth() throws IOException {
    write("home", "catalog:\n  my-lake:\n    uri: a\n    s3.access-key-id: a\n    header.X-A: a");
    environment.put("PYICEBERG_DEFAULT_CATALOG", "my-lake");
    environment.put("pyiceberg_catalog__My_Lake__S3__ACCESS_KEY_ID", "B");

    assertThat(load().defaultCatalog()).isEqualTo("my-lake");
    assertThat(load().properties("my-lake", Map.of("header.X-A", "c")))
        .isEqualTo(Map.of("uri", "a", "s3.access-key-id", "B", "header.X-A", "c"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2: x", "*hunter2", "@hunter2"})
  void aDamagedFileIsNamedWithoutItsContent(String value) throws IOException {
    write("home", "catalog:\n  a:\n    token: " + value);

    assertThatThrownBy(this::load)
        .hasMessageContainingAll(".pyiceberg.yaml", "line 3")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
