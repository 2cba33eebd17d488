package dev.dovetail.format;

import java.io.IOException;

/** The bytes are not sound Parquet: the file is cut off, damaged or of another format. */
public final class InvalidParquetException extends IOException {
  public InvalidParquetException(String message) {
    super(message);
  }

  public InvalidParquetException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The same fault, with the file or column in front that the code which found it did not know. */
  public InvalidParquetException in(String place) {
    return new InvalidParquetException(place + ": " + getMessage(), this);
  }
}
