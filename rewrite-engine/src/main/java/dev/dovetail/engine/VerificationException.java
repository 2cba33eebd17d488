package dev.dovetail.engine;

import java.io.IOException;

/** Files that should hold the same rows do not. The message says where they differ. */
public final class VerificationException extends IOException {
  public VerificationException(String message) {
    super(message);
  }
}
