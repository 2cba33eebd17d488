package dev.dovetail.engine.folder;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a folder is compacted in place.
 *
 * @param minAge files that were changed more recently are left alone
 * @param keepOriginals how long replaced files can be restored, those of earlier runs included.
 *     Null keeps this run's for three days, and each earlier run's for as long as it asked
 * @param bucketed whether Hive's file names, such as {@code 000000_0}, stand for buckets. Null
 *     refuses such names
 * @param verified whether the job must have a verifier
 */
public record InPlaceOptions(
    Duration minAge,
    @Nullable Duration keepOriginals,
    @Nullable Boolean bucketed,
    boolean verified) {

  public InPlaceOptions {
    if (minAge.isNegative() || (keepOriginals != null && keepOriginals.isNegative())) {
      throw new IllegalArgumentException("an age cannot be negative");
    }
  }

  /** Takes files that are 15 minutes old, verifies them, and keeps them for three days. */
  public static InPlaceOptions defaults() {
    return new InPlaceOptions(Duration.ofMinutes(15), null, null, true);
  }

  public InPlaceOptions withMinAge(Duration age) {
    return new InPlaceOptions(age, keepOriginals, bucketed, verified);
  }

  public InPlaceOptions withKeepOriginals(Duration time) {
    return new InPlaceOptions(minAge, time, bucketed, verified);
  }

  public InPlaceOptions withBucketed(boolean isBucketed) {
    return new InPlaceOptions(minAge, keepOriginals, isBucketed, verified);
  }

  /** Row counts are still checked. */
  public InPlaceOptions withoutVerification() {
    return new InPlaceOptions(minAge, keepOriginals, bucketed, false);
  }

  /** How long this run's originals are kept. */
  public Duration timeKept() {
    return Objects.requireNonNullElse(keepOriginals, Duration.ofDays(3));
  }
}
