package dev.dovetail.catalog;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what must not be printed. It loads no class of Iceberg's. */
public final class Secrets {
  private static final Pattern TELLING_KEY =
      Pattern.compile(
          "(?i)header\\.(?!x-iceberg-access-delegation|content-type).*"
              + "|.*(secret|password|pwd|token|credential|key|authorization|connection-string).*");
  private static final Pattern HARMLESS_KEY =
      Pattern.compile("(?i).*(enabled|-ms|[._-]ur[il]|provider)|ssl\\.client\\.key");
  private static final Pattern USER =
      Pattern.compile("((?<=//)(?:[^/:@]*:.*|[^/?]*)|(?<=:thin:).*)@");
  private static final Pattern PARAMETER = Pattern.compile("[?;&]([^=?;&]+)=([^;&]*)");

  private Secrets() {}

  /** Values under telling keys, and the passwords within URIs. */
  public static List<String> in(Map<String, String> properties) {
    Set<String> secrets = new HashSet<>();
    properties.forEach((key, value) -> collect(key, value, secrets));
    String password = properties.get("rest.auth.basic.password");
    if (password != null) {
      String login = properties.get("rest.auth.basic.username") + ":" + password;
      secrets.add(Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)));
    }
    return secrets.stream()
        .filter(secret -> !secret.isEmpty())
        .flatMap(secret -> Stream.of(secret, URLEncoder.encode(secret, StandardCharsets.UTF_8)))
        .distinct()
        .toList();
  }

  /** The same for a command line, on which a mistyped option may have left a property astray. */
  public static List<String> inArguments(List<String> arguments) {
    return arguments.stream()
        .map(argument -> argument.replaceFirst("^--catalog[^=]*=", "").split("=", 2))
        .filter(pair -> pair.length == 2 && pair[0].matches("[\\w.-]+"))
        .flatMap(pair -> in(Map.of(pair[0], pair[1])).stream())
        .toList();
  }

  private static void collect(String key, String value, Set<String> secrets) {
    if (TELLING_KEY.matcher(key).matches() && !HARMLESS_KEY.matcher(key).matches()) {
      secrets.add(value);
      // Servers quote the second half of `id:secret` or `Bearer token` alone.
      if (key.matches("(?i).*(credential|authorization)")) {
        secrets.add(value.replaceFirst("^[^: ]*[: ]", ""));
      }
    } else if (value.contains("://") || value.startsWith("jdbc:")) {
      Matcher user = USER.matcher(value);
      if (user.find()) {
        secrets.add(user.group(1).replaceFirst("^[^:/]*[:/]", ""));
      }
      PARAMETER
          .matcher(value)
          .results()
          .forEach(part -> collect(part.group(1), part.group(2), secrets));
    }
  }

  /** The text with stars for each secret. The longest goes first, since it may hold another. */
  public static String hide(String text, Collection<String> secrets) {
    String safe = text;
    for (String secret :
        secrets.stream().sorted(Comparator.comparingInt(String::length).reversed()).toList()) {
      safe = safe.replace(secret, "***");
    }
    return safe;
  }

  /** A URI without its user and parameters. */
  static String withoutUser(String uri) {
    return USER.matcher(uri).replaceFirst("").replaceFirst("[?;].*", "");
  }
}
