package dev.dovetail.format;

import java.io.IOException;

/** The file may well be sound, but it uses something that a rewrite cannot carry over safely. */
public final class UnsupportedParquetException extends IOException {
  private final String reason;

  public UnsupportedParquetException(String reason) {
    super(reason);
    this.reason = reason;
  }

  private UnsupportedParquetException(String place, UnsupportedParquetException cause) {
    super(place + ": " + cause.reason, cause);
    this.reason = cause.reason;
  }

  /** Why the file cannot be rewritten, without its name. */
  public String reason() {
    return reason;
  }

  public UnsupportedParquetException in(String place) {
    return new UnsupportedParquetException(place, this);
  }
}
