package dev.dovetail.iceberg;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A run failed after it had made commits, or more of its commits failed than it allowed. */
public final class PartialCommitException extends IOException {
  private final CompactionResult result;

  public PartialCommitException(
      String message, CompactionResult result, @Nullable Throwable cause) {
    super(message, cause);
    this.result = result;
  }

  /** What was committed, and what was not. */
  public CompactionResult result() {
    return result;
  }
}
