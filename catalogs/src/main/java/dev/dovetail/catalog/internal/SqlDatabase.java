package dev.dovetail.catalog.internal;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The database of a SQL catalog, from a JDBC URL or one of SQLAlchemy's, as pyiceberg takes it.
 *
 * @param properties for the driver. Credentials go here, since drivers quote a URL in their errors
 * @param file null unless it is SQLite
 */
public record SqlDatabase(String url, Map<String, String> properties, @Nullable Path file) {
  private static final Pattern SQLITE =
      Pattern.compile(
          "(?:sqlite(?:\\+\\w+)?://(?:/|$)|jdbc:sqlite:)(?:file:)?(.*?)(?:\\?\\w+=[^/]*)?");
  private static final Pattern SERVER =
      Pattern.compile(
          "(?<kind>\\w+)(?:\\+\\w+)?://"
              + "(?:(?<user>[^:/]*)(?::(?<password>[^@]*(?:@[^@/?]*)*))?@)?"
              + "(?<host>[^/?]*)(?:/(?<database>[^?]*))?(?:\\?(?<query>.*))?");
  private static final Set<String> SERVERS = Set.of("postgresql", "mysql", "mariadb");

  /** The parameters that libpq and PostgreSQL's JDBC driver spell differently. */
  private static final Map<String, String> RENAMED =
      Map.of("connect_timeout", "connectTimeout", "application_name", "ApplicationName");

  public static SqlDatabase sqlite(Path file) {
    Path absolute = file.toAbsolutePath().normalize();
    // As a URI, since the driver would take a ? in a plain path for the start of its options.
    return new SqlDatabase("jdbc:sqlite:" + absolute.toUri(), Map.of(), absolute);
  }

  public static SqlDatabase parse(String uri) {
    Matcher sqlite = SQLITE.matcher(uri);
    if (sqlite.matches()) {
      if (sqlite.group(1).isEmpty() || sqlite.group(1).equals(":memory:")) {
        throw new IllegalArgumentException(
            "a SQLite catalog in memory holds no tables; give the uri a file, as in sqlite:////data/catalog.db");
      }
      return sqlite(Path.of(sqlite.group(1)));
    }
    Matcher server = SERVER.matcher(uri.replaceFirst("^jdbc:(?=postgresql://)", ""));
    if (server.matches() && SERVERS.contains(server.group("kind"))) {
      return server(server);
    }
    if (!uri.startsWith("jdbc:")) {
      throw new IllegalArgumentException(
          "the uri of a SQL catalog starts with sqlite:///, postgresql:// or jdbc:");
    }
    return new SqlDatabase(uri, Map.of(), null);
  }

  private static SqlDatabase server(Matcher uri) {
    Map<String, String> properties = new HashMap<>();
    for (String part : List.of("user", "password")) {
      if (uri.group(part) != null) {
        properties.put(part, decode(uri.group(part).replace("+", "%2B")));
      }
    }
    for (String parameter : Objects.toString(uri.group("query"), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (pair.length == 2) {
        properties.put(RENAMED.getOrDefault(pair[0], pair[0]), decode(pair[1]));
      }
    }
    String host = Objects.requireNonNullElse(properties.remove("host"), uri.group("host"));
    if (host.startsWith("/")) {
      throw new IllegalArgumentException(
          "JDBC does not connect through the socket folder " + host + "; give the uri a host");
    }
    String port = properties.remove("port");
    return new SqlDatabase(
        "jdbc:"
            + uri.group("kind")
            + "://"
            + (host.isEmpty() ? "localhost" : host)
            + (port == null ? "" : ":" + port)
            + "/"
            + Objects.toString(uri.group("database"), ""),
        properties,
        null);
  }

  /** A % that starts no escape stands for itself, as in Python. */
  private static String decode(String text) {
    return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
  }
}
