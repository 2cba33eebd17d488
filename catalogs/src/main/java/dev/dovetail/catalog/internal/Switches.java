package dev.dovetail.catalog.internal;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Booleans as pyiceberg reads them. */
final class Switches {
  private static final Set<String> ON = Set.of("y", "yes", "t", "true", "on", "1");

  private Switches() {}

  static boolean isOn(@Nullable String value) {
    return value != null && ON.contains(value.toLowerCase(Locale.ROOT));
  }
}
