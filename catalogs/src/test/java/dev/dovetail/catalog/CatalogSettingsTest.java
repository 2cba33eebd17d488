package dev.dovetail.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.io.DelegateFileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogSettingsTest {
  private static CatalogSettings settings(String... pairs) {
    Map<String, String> properties = new HashMap<>();
    Stream.of(pairs)
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> properties.put(pair[0], pair[1]));
    return CatalogSettings.of(PyicebergConfig.NONE, null, properties);
  }

  @ParameterizedTest
  @CsvSource({
    "uri=https://me:pw@host/api?x=1, 'default (rest, https://host/api)'",
    "uri=thrift://host:9083, 'default (hive, thrift://host:9083)'",
    "uri=sqlite+pysqlite:////data/c.db?timeout=9, 'default (SQLite, /data/c.db)'",
    "uri=jdbc:sqlite:file:/data/c.db, 'default (SQLite, /data/c.db)'",
    "uri=postgresql:///db?host=h&port=1, 'default (jdbc, jdbc:postgresql://h:1/db)'",
    "type=GLUE, default (glue)"
  })
  void theKindAndPlaceAreFoundAndShown(String property, String shown) {
    assertThat(settings(property)).hasToString(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql+psycopg2://me:p%40ss+%25@host:5/db?sslmode=require, p@ss+%",
    "postgresql://me:p@ss@host:5/db?sslmode=require, p@ss",
    "postgresql://me:a/b?c#100%@host:5/db?sslmode=require, a/b?c#100%",
    "jdbc:postgresql://host:5/db?user=me&password=p%26w&sslmode=require, p&w"
  })
  void aPasswordLeavesTheUrl(String uri, String password) {
    CatalogSettings settings = settings("uri=" + uri);

    assertThat(settings.properties())
        .containsEntry("uri", "jdbc:postgresql://host:5/db")
        .containsEntry("jdbc.user", "me")
        .containsEntry("jdbc.password", password)
        .containsEntry("jdbc.sslmode", "require");
    assertThat(settings.secrets()).contains(password);
  }

  @ParameterizedTest
  @CsvSource({
    "uri=host:8181, type=TYPE",
    "type=rest, needs a uri",
    "type=hadoop, needs a warehouse",
    "warehouse=s3://bucket, needs a uri or a type",
    "uri=sqlite://, in memory",
    "uri=sqlite:///:memory:, in memory",
    "py-catalog-impl=my.Catalog, only within Python",
    "uri=postgresql:///db?host=/run/postgresql, socket"
  })
  void aWrongDescriptionNamesItsFault(String property, String words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> settings(property))
        .withMessageContaining(words);
  }

  @Test
  void onlySecretsAreHidden() {
    List<String> secrets =
        settings(
                "uri=https://host",
                "token-refresh-enabled=true",
                "s3.secret-access-key=key",
                "credential=id:key-and-more")
            .secrets();

    assertThat(Secrets.hide("true https://host key key-and-more", secrets))
        .isEqualTo("true https://host *** ***");
  }

  @Test
  void aStoreThatIsNotInTheJarIsNamed() {
    try (DelegateFileIO io = Stores.open(Map.of())) {
      Throwable failure = catchThrowable(() -> io.newInputFile("nostore://b/key"));

      assertThat(StoreFailures.missingPart(failure).orElseThrow())
          .contains("nostore://", "DOVETAIL_CLASSPATH");
    }
  }
}
