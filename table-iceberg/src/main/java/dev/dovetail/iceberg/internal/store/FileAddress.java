package dev.dovetail.iceberg.internal.store;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A location, without the differences of spelling that never matter. As in Hadoop, it is no URI:
 * its {@code %} and spaces stand for themselves.
 *
 * @param scheme empty if the location leaves it to the reader, as is the authority
 */
public record FileAddress(String scheme, String authority, String path) {
  private static final Pattern PARTS =
      Pattern.compile("(?:([a-zA-Z][a-zA-Z0-9+.-]+):(?=/))?(?://([^/]*))?(.*)", Pattern.DOTALL);
  private static final Pattern IDLE_STEPS = Pattern.compile("/\\.?(?=/|$)");

  public static FileAddress of(String location) {
    Matcher parts = PARTS.matcher(location);
    if (!parts.matches()) {
      throw new IllegalStateException(location);
    }
    String scheme = Objects.toString(parts.group(1), "").toLowerCase(Locale.ROOT);
    return new FileAddress(
        scheme.equals("s3a") || scheme.equals("s3n") ? "s3" : scheme,
        Objects.toString(parts.group(2), "").toLowerCase(Locale.ROOT),
        IDLE_STEPS.matcher(parts.group(3)).replaceAll(""));
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Whether nothing in the spelling says that it is not on the local disk. */
  public boolean mayBeLocal() {
    return authority.isEmpty() && agree(scheme, "file");
  }

  /** The rest of the path, if it lies in that folder. {@code t_2} does not lie in {@code t}. */
  public Optional<String> below(FileAddress folder) {
    return path.startsWith(folder.path + "/")
        ? Optional.of(path.substring(folder.path.length() + 1))
        : Optional.empty();
  }

  /** Whether nothing in the two spellings says that they are on different stores. */
  public boolean mayShareStoreWith(FileAddress other) {
    return agree(scheme, other.scheme) && agree(authority, other.authority);
  }

  private static boolean agree(String a, String b) {
    return a.isEmpty() || b.isEmpty() || a.equals(b);
  }
}
