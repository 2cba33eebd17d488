package dev.dovetail.contract.internal.check;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with a file, each fault with its place. */
record Faults(String place, Set<String> found) {
  Faults in(String part) {
    return new Faults(place + ", " + part, found);
  }

  boolean require(boolean holds, String fault) {
    if (!holds) {
      found.add(place + ": " + fault);
    }
    return holds;
  }

  boolean requireEqual(@Nullable Object stored, @Nullable Object truth, String field) {
    return Objects.equals(stored, truth)
        || require(false, field + " is " + stored + " instead of " + truth);
  }

  boolean requireEqual(long stored, long truth, String field) {
    return requireEqual(Long.valueOf(stored), Long.valueOf(truth), field);
  }
}
