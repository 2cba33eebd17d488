package dev.dovetail.catalog;

import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Words for the failures of catalogs and stores, whose libraries keep the reason in a cause. It
 * goes by class names, and so loads none of them.
 */
public final class StoreFailures {
  private static final int MOST_CAUSES = 20;
  private static final List<String> LIBRARIES =
      List.of("org.apache.iceberg.", "org.apache.hadoop.", "software.amazon.");
  private static final Pattern MISSING =
      Pattern.compile(
          "(?:ClassNotFoundException|NoClassDefFoundError): (?:Class )?(?<class>[\\w./$]+)"
              + "|No FileSystem for scheme \"(?<scheme>[^\"]+)\""
              + "|No suitable driver found for (?<driver>jdbc:\\w+)");

  private StoreFailures() {}

  /** Whether a library of a catalog or store threw it, or one of its causes. */
  public static boolean isFromStore(Throwable thrown) {
    return causes(thrown).stream()
        .anyMatch(cause -> LIBRARIES.stream().anyMatch(cause.getClass().getName()::startsWith));
  }

  /** The message and the root cause, on one line. */
  public static String reason(Throwable thrown) {
    List<Throwable> causes = causes(thrown);
    String outer = firstLine(thrown);
    String root = firstLine(causes.get(causes.size() - 1));
    String reason = outer.contains(root) ? outer : outer + ": " + root;
    return reason.contains("Client cannot authenticate via")
        ? "HDFS wants a Kerberos ticket; get one with kinit, or name its cache in KRB5CCNAME"
        : reason;
  }

  /** The way out, if the failure came from a class that is not on the class path. */
  public static Optional<String> missingPart(Throwable thrown) {
    return causes(thrown).stream()
        .map(cause -> MISSING.matcher(cause.toString()))
        .filter(Matcher::find)
        .findFirst()
        .map(
            missing ->
                part(missing)
                    + " is not in Dovetail's jar; list the jars that have it in DOVETAIL_CLASSPATH, and start ./dovetail");
  }

  private static String part(Matcher missing) {
    if (missing.group("class") != null) {
      return "the class " + missing.group("class").replace('/', '.');
    }
    return missing.group("scheme") != null
        ? "a FileIO or file system for " + missing.group("scheme") + "://"
        : "a driver for " + missing.group("driver");
  }

  private static List<Throwable> causes(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .toList();
  }

  private static String firstLine(Throwable thrown) {
    String text =
        thrown instanceof UnknownHostException
            ? "unknown host " + thrown.getMessage()
            : Objects.requireNonNullElse(thrown.getMessage(), "");
    return text.strip().lines().findFirst().orElse(thrown.getClass().getSimpleName());
  }
}
