package dev.dovetail.catalog.internal;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** pyiceberg's settings of a REST catalog, under the names of Iceberg's Java client. */
public final class RestProperties {
  private static final String AUTH_TYPE = "rest.auth.type";
  private static final String DELEGATION = "header.X-Iceberg-Access-Delegation";
  private static final Map<String, String> RENAMED =
      Map.of(
          "auth.basic.username", "rest.auth.basic.username",
          "auth.basic.password", "rest.auth.basic.password",
          "auth.oauth2.token-url", "oauth2-server-uri",
          "auth.oauth2.scope", "scope",
          "auth.google.credentials-path", "gcp.auth.credentials-path",
          "auth.google.scopes", "gcp.auth.scopes",
          "client.access-key-id", "rest.access-key-id",
          "client.secret-access-key", "rest.secret-access-key",
          "client.session-token", "rest.session-token",
          "client.region", "rest.signing-region");

  private RestProperties() {}

  /** Adds the Java names. One that is there already wins. */
  public static void translate(Map<String, String> properties) {
    Map<String, String> dashed = new HashMap<>();
    properties.forEach((key, value) -> dashed.put(key.replace('_', '-'), value));
    RENAMED.forEach(
        (python, java) -> properties.computeIfAbsent(java, absent -> dashed.get(python)));
    String secret = dashed.get("auth.oauth2.client-secret");
    if (secret != null) {
      properties.putIfAbsent(
          "credential", dashed.getOrDefault("auth.oauth2.client-id", "") + ":" + secret);
    }
    properties.computeIfAbsent(AUTH_TYPE, absent -> authType(dashed.get("auth.type")));
    if (Switches.isOn(properties.remove("rest.sigv4-enabled"))) {
      String inner = properties.put(AUTH_TYPE, "sigv4");
      if (inner != null && !inner.equals("sigv4")) {
        properties.putIfAbsent("rest.auth.sigv4.delegate-auth-type", inner);
      }
    }
    if (properties.keySet().stream().anyMatch(PemTls.KEYS::contains)) {
      properties.putIfAbsent("rest.client.tls.configurer-impl", PemTls.class.getName());
    }
  }

  /** pyiceberg asks for vended credentials unless it is told otherwise. */
  public static void askForCredentials(Map<String, String> properties) {
    if (properties.keySet().stream().noneMatch(DELEGATION::equalsIgnoreCase)) {
      properties.put(DELEGATION, "vended-credentials");
    }
  }

  private static @Nullable String authType(@Nullable String python) {
    if (python == null) {
      return null;
    }
    return switch (python) {
      case "noop" -> "none";
      case "legacyoauth2" -> "oauth2";
      case "basic", "oauth2", "google", "sigv4" -> python;
      default ->
          throw new IllegalArgumentException(
              "auth.type "
                  + python
                  + " exists only in Python; set "
                  + AUTH_TYPE
                  + " to a Java AuthManager, or give a token");
    };
  }
}
