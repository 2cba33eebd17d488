package dev.dovetail.verify.internal;

import java.io.IOException;
import java.util.Objects;

/** parquet-java cannot read a file, so its rows are unknown. */
final class UnreadableFileException extends IOException {
  UnreadableFileException(String place, Exception cause) {
    super(
        place + ": cannot be verified, since parquet-java cannot read it: " + innermost(cause),
        cause);
  }

  private static String innermost(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause != null
        ? innermost(cause)
        : Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
  }
}
