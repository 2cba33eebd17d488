package dev.dovetail.cli;

import java.io.IOException;

/** A failure whose exit status and wording the command chose. */
final class CommandException extends IOException {
  private final int status;

  CommandException(int status, String message, Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  int status() {
    return status;
  }
}
