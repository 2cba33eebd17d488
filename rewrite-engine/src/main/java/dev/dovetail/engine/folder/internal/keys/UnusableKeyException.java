package dev.dovetail.engine.folder.internal.keys;

import java.io.IOException;

/** A key's value cannot be parsed, or describes another schema than its file has. */
final class UnusableKeyException extends RuntimeException {
  UnusableKeyException(String message) {
    super(message);
  }

  UnusableKeyException(RuntimeException cause) {
    super(cause);
  }

  UnusableKeyException(IOException cause) {
    super(cause);
  }
}
