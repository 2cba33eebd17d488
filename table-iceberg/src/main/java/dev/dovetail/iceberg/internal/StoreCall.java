package dev.dovetail.iceberg.internal;

import java.io.IOException;

/** A call into a {@code FileIO}, whose failures are unchecked and differ from store to store. */
@FunctionalInterface
interface StoreCall {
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
    return new IOException(location + ": " + cause.getMessage(), cause);
  }
}
