package dev.dovetail.iceberg.internal.store;

import java.io.IOException;
import java.nio.file.AccessDeniedException;

/** A call into a {@code FileIO}, whose failures are unchecked and differ from store to store. */
@FunctionalInterface
public interface StoreCall {
  void run() throws IOException;

  /** Turns any failure into an {@link IOException} that names the file. */
  static void on(String location, StoreCall call) throws IOException {
    try {
      call.run();
    } catch (IOException | RuntimeException e) {
      throw failure(location, e);
    }
  }

  static IOException failure(String location, Exception cause) {
    return new IOException(location + ": " + reason(cause), cause);
  }

  static IOException denied(String location, Exception cause) {
    IOException denied = new AccessDeniedException(location, null, reason(cause));
    denied.initCause(cause);
    return denied;
  }

  /** A name node's messages go on with its stack trace. */
  private static String reason(Exception cause) {
    return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
  }
}
